/** @import { Card } from "../rules/cards.js" */
/** @import { Action, Table, Reason } from "../rules/table.js" */
/** @import { Group } from "../rules/spots.js" */
/** @import { Deal } from "./saves.js" */
import { cardName, KING } from "../rules/cards.js";
import { pileName } from "../rules/names.js";
import { leadOf, legalSteps } from "../rules/spots.js";
import { isWon, refusal } from "../rules/table.js";
import { isStorageFailing } from "../storage.js";
import { number } from "../words.js";
import { MAX_MOVES } from "./attempt.js";

const NO_STOCK = "This game has no stock.";

export const REFUSALS = {
  game_over: "This game is already won.",
  nothing_to_undo: "There is nothing to undo.",
  stock_empty: "The stock is used up.",
  empty_column: "Put a card in every empty column before you deal.",
  no_such_column: "That column is not on the table.",
  same_column: "The cards are already in that column.",
  not_face_up: "Only face-up cards can move.",
  wrong_pile: "A card on a foundation stays there.",
  one_card_only: "Only one card at a time can go there.",
  not_a_run: "Those cards cannot move together.",
  no_room: "That run is too long to move. Free a cell or a column first.",
  king_only: "Only a king can move to an empty column.",
  does_not_fit: "That card does not fit there.",
  too_many_moves: `A game has at most ${number(MAX_MOVES)} moves. Undo some, or restart.`,
};

/** @param {Table} table @param {Action} action @param {Reason | "too_many_moves"} reason */
export function whyRefused(table, action, reason) {
  const { game } = table;
  if (reason === "not_a_run") return game.runRule;
  if (action.type !== "move")
    return game.dealSize || action.type === "undo" ? REFUSALS[reason] : NO_STOCK;
  const role = game.roles[action.to];
  if (reason === "wrong_pile" && role === "waste") return "No card goes back to the waste.";
  if (reason !== "does_not_fit") return REFUSALS[reason];
  if (role === "cell") return "A cell holds one card.";
  if (role === "foundation") return "A foundation goes up in suit, from the ace.";
  return `That does not fit. ${needs(table, leadOf(table, action))}`;
}

/** @param {Table} table @param {Group} group */
export function whyStuck(table, { from, count }) {
  const reasons = table.piles.map((_, to) => refusal(table, { type: "move", from, to, count }));
  if (reasons.includes("no_room")) return REFUSALS.no_room;
  if (reasons[0] === "wrong_pile") return REFUSALS.wrong_pile;
  return `Nowhere to go. ${needs(table, leadOf(table, { from, count }))}`;
}

/** @param {Table} table @param {Card} card */
function needs({ game }, card) {
  if (card.rank === KING) return "A king moves only to an empty column.";
  return `The ${cardName(card)} lands on ${game.landsOn(card)}.`;
}

/** @param {Table} table before the action @param {Action} action */
export function describe(table, action) {
  if (action.type === "undo") return "Undo.";
  if (action.type === "deal")
    return table.stock.length ? "Deal from the stock." : "Turn the waste over.";
  const { game, piles } = table;
  const [from, to] = [action.from, action.to].map((pile) => placeName(table, pile));
  const under = piles[action.to].up.at(-1);
  const onColumn = under ? `the ${cardName(under)} in ${to}` : `empty ${to}`;
  const target = game.roles[action.to] === "column" ? onColumn : to;
  return `The ${cardName(leadOf(table, action))} from ${from} to ${target}.`;
}

/** @param {Table} table @param {number} pile */
function placeName({ game }, pile) {
  const role = game.roles[pile];
  return role === "column" || role === "cell" ? pileName(game, pile) : `the ${role}`;
}

/** The action and all that came of it, for a screen reader.
 * @param {Table} before @param {Action} action @param {Table} after */
export function narrate(before, action, after) {
  const seen = new Set(before.piles.flatMap(({ up }) => up));
  const shown = after.piles.flatMap(({ up }, pile) =>
    up
      .filter((card) => !seen.has(card))
      .map((card) => `${cardName(card)} in ${placeName(after, pile)}`),
  );
  const sentences = [describe(before, action)];
  if (after.cleared.length > before.cleared.length) sentences.push("A run is cleared.");
  if (shown.length && action.type !== "undo") sentences.push(`Now showing: ${shown.join(", ")}.`);
  return sentences.join(" ");
}

/** What the player should know about the game as it stands, if anything.
 * @param {Table} table @param {Deal} deal */
export function remarkOn(table, { rankedUntil }) {
  if (isWon(table)) return "";
  if (!legalSteps(table).length) return "No moves are left. Undo, or restart.";
  if (isStorageFailing()) return "This browser is not saving: a reload would lose the game.";
  if (rankedUntil && Date.parse(rankedUntil) < Date.now()) {
    return "This day is closed. A win is marked on your calendar, but is not ranked.";
  }
  return table.moveCount ? "" : table.game.firstWords;
}
