/** @import { Card } from "../rules/cards.js" */
/** @import { Action, Table, Reason } from "../rules/table.js" */
/** @import { Deal } from "./saves.js" */
import { cardName, KING, rankName } from "../rules/cards.js";
import { leadOf, legalSteps } from "../rules/spots.js";
import { isWon } from "../rules/table.js";
import { isStorageFailing } from "../storage.js";
import { number } from "../words.js";
import { MAX_MOVES } from "./attempt.js";

export const REFUSALS = {
  game_over: "This game is already won.",
  nothing_to_undo: "There is nothing to undo.",
  stock_empty: "The stock is used up.",
  empty_column: "Put a card in every empty column before you deal.",
  no_such_column: "That column is not on the table.",
  same_column: "The cards are already in that column.",
  not_face_up: "Only face-up cards can move.",
  not_a_run: "Only cards of one suit, in order, move together.",
  king_only: "Only a king can move to an empty column.",
  does_not_fit: "That card does not fit there.",
  too_many_moves: `A game has at most ${number(MAX_MOVES)} moves. Undo some, or restart.`,
};

/** @param {Table} table @param {Action} action @param {Reason | "too_many_moves"} reason */
export function whyRefused(table, action, reason) {
  if (reason !== "does_not_fit" || action.type !== "move") return REFUSALS[reason];
  return `That does not fit. ${needs(table, leadOf(table, action))}`;
}

/** @param {Table} table @param {Card} card */
export const whyStuck = (table, card) => `Nowhere to go. ${needs(table, card)}`;

/** @param {Table} table @param {Card} card */
function needs({ game }, card) {
  if (card.rank === KING) return "A king moves only to an empty column.";
  const rank = card.rank + 1;
  const under =
    game.family === "spider" ? `any ${rankName(rank)}` : `the ${cardName({ ...card, rank })}`;
  return `The ${cardName(card)} lands on ${under}.`;
}

/** @param {Table} table before the action @param {Action} action */
export function describe(table, action) {
  if (action.type === "undo") return "Undo.";
  if (action.type === "deal") return "Deal from the stock.";
  const under = table.columns[action.to].up.at(-1);
  const target = under ? `the ${cardName(under)} in column` : "empty column";
  const card = cardName(leadOf(table, action));
  return `The ${card} from column ${action.from + 1} to ${target} ${action.to + 1}.`;
}

/** The action and all that came of it, for a screen reader.
 * @param {Table} before @param {Action} action @param {Table} after */
export function narrate(before, action, after) {
  const seen = new Set(before.columns.flatMap(({ up }) => up));
  const shown = after.columns.flatMap(({ up }, column) =>
    up.filter((card) => !seen.has(card)).map((card) => `${cardName(card)} in column ${column + 1}`),
  );
  const sentences = [describe(before, action)];
  if (after.cleared.length > before.cleared.length) sentences.push("A run is cleared.");
  if (shown.length && action.type !== "undo") sentences.push(`Now showing: ${shown.join(", ")}.`);
  return sentences.join(" ");
}

const FIRST_WORDS = {
  spider: "Build down from king to ace. Tap a card to send it to its best spot, or drag it.",
  scorpion: "Build down in suit. Drag any card that you can see, or tap it and then its target.",
};

/** What the player should know about the game as it stands, if anything.
 * @param {Table} table @param {Deal} deal */
export function remarkOn(table, { rankedUntil }) {
  if (isWon(table)) return "";
  if (!legalSteps(table).length) return "No moves are left. Undo, or restart.";
  if (isStorageFailing()) return "This browser is not saving: a reload would lose the game.";
  if (rankedUntil && Date.parse(rankedUntil) < Date.now()) {
    return "This day is closed. A win is marked on your calendar, but is not ranked.";
  }
  return table.moveCount ? "" : FIRST_WORDS[table.game.family];
}
