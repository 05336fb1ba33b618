/** @import { Card } from "./cards.js" */
/** @import { Game } from "./games.js" */
import { parseCard, RUN_LENGTH, topRunLength } from "./cards.js";
import { GAMES } from "./games.js";

/**
 * @typedef {{ type: "move", from: number, to: number, count: number, at_ms?: number }} Move
 * @typedef {Move | { type: "deal", at_ms?: number }} Step
 * @typedef {Step | { type: "undo", at_ms?: number }} Action
 * @typedef {{ columns: { down: string[], up: string[] }[], stock: string[] }} Layout
 * @typedef {{ down: Card[], up: Card[] }} Column
 * @typedef {"game_over" | "nothing_to_undo" | "stock_empty" | "empty_column" | "no_such_column"
 *   | "same_column" | "not_face_up" | "not_a_run" | "king_only" | "does_not_fit"} Reason
 */

/**
 * A table never changes, and keeps the one before it for an undo.
 * @typedef {object} Table
 * @property {Game} game
 * @property {Column[]} columns
 * @property {Card[]} stock
 * @property {Card[][]} cleared the runs that have left the table since the layout
 * @property {number} moveCount
 * @property {Table | null} before
 */

const OPENING_SCORE = 500;
const RUN_BONUS = 100;

/** @param {string} game @param {Layout} layout */
export function layOut(game, { columns, stock }) {
  return settle({
    game: GAMES[game],
    columns: columns.map(({ down, up }) => ({ down: down.map(parseCard), up: up.map(parseCard) })),
    stock: stock.map(parseCard),
    cleared: [],
    moveCount: 0,
    before: null,
  });
}

/** @param {Table} table @returns {Layout} */
export function layoutOf({ columns, stock }) {
  const codes = (/** @type {Card[]} */ pile) => pile.map((card) => card.code);
  return {
    columns: columns.map(({ down, up }) => ({ down: codes(down), up: codes(up) })),
    stock: codes(stock),
  };
}

/** @param {Table} table */
export function runsOf({ game, columns, stock }) {
  const cards = columns.reduce((sum, { down, up }) => sum + down.length + up.length, stock.length);
  return game.runsToWin - cards / RUN_LENGTH;
}

/** @param {Table} table */
export const isWon = (table) => runsOf(table) === table.game.runsToWin;

/** @param {Table} table */
export const scoreOf = (table) => OPENING_SCORE - table.moveCount + RUN_BONUS * runsOf(table);

/** @param {Table} table @param {Action} action @returns {Reason | null} */
export function refusal(table, action) {
  const { game, columns, stock } = table;
  if (isWon(table)) return "game_over";
  if (action.type === "undo") return table.before ? null : "nothing_to_undo";
  if (action.type === "deal") {
    if (!stock.length) return "stock_empty";
    return game.dealsToEmptyColumns || columns.every(({ up }) => up.length) ? null : "empty_column";
  }
  const { from, to, count } = action;
  if (!columns[from] || !columns[to]) return "no_such_column";
  if (from === to) return "same_column";
  const { up } = columns[from];
  if (count > up.length) return "not_face_up";
  if (count > game.movable(up)) return "not_a_run";
  const card = up[up.length - count];
  const under = columns[to].up.at(-1);
  if (!under) return game.fillsEmptyColumn(card) ? null : "king_only";
  return game.landsOn(card, under) ? null : "does_not_fit";
}

/** @param {Table} table @param {Action} action @returns {Table} */
export function play(table, action) {
  const reason = refusal(table, action);
  if (reason) throw new Error(`The move is illegal: ${reason}.`);
  if (action.type === "undo") return /** @type {Table} */ (table.before);
  return settle(land(table, action));
}

/** The table as a legal step's cards land, before runs clear and cards turn up.
 * @param {Table} table @param {Step} step @returns {Table} */
export function land(table, step) {
  const piles = table.columns.map(({ up }) => [...up]);
  const stock = [...table.stock];
  if (step.type === "move") {
    piles[step.to].push(...piles[step.from].splice(-step.count));
  } else {
    for (const [column, card] of stock.splice(0, table.game.dealSize).entries()) {
      piles[column].push(card);
    }
  }
  const columns = table.columns.map(({ down }, column) => ({ down, up: piles[column] }));
  return { ...table, columns, stock, moveCount: table.moveCount + 1, before: table };
}

/** @param {Table} table @returns {Table} */
function settle(table) {
  const cleared = [...table.cleared];
  const columns = table.columns.map(({ down, up }) => {
    while (topRunLength(up) === RUN_LENGTH) {
      cleared.push(up.slice(-RUN_LENGTH));
      up = up.slice(0, -RUN_LENGTH);
    }
    return up.length ? { down, up } : { down: down.slice(0, -1), up: down.slice(-1) };
  });
  return { ...table, columns, cleared };
}
