/** @import { Card } from "./cards.js" */
/** @import { Game } from "./game.js" */
import { parseCard, RUN_LENGTH, topRunLength } from "./cards.js";
import { pilesOf } from "./game.js";
import { GAMES } from "./games.js";

/**
 * @typedef {{ type: "move", from: number, to: number, count: number, at_ms?: number }} Move
 * @typedef {Move | { type: "deal", at_ms?: number }} Step
 * @typedef {Step | { type: "undo", at_ms?: number }} Action
 * @typedef {{ columns: { down: string[], up: string[] }[], stock: string[],
 *   foundations?: string[][], waste?: string[], cells?: string[][] }} Layout
 * @typedef {{ down: Card[], up: Card[] }} Pile
 * @typedef {"game_over" | "nothing_to_undo" | "stock_empty" | "empty_column" | "no_such_column"
 *   | "same_column" | "not_face_up" | "wrong_pile" | "one_card_only" | "not_a_run" | "king_only"
 *   | "does_not_fit" | "no_room"} Reason
 */

/**
 * A table never changes, and keeps the one before it for an undo.
 * @typedef {object} Table
 * @property {Game} game
 * @property {Pile[]} piles by their numbers
 * @property {Card[]} stock
 * @property {Card[][]} cleared the runs that have left the table since the layout
 * @property {number} moveCount
 * @property {Table | null} before
 */

const OPENING_SCORE = 500;
const RUN_BONUS = 100;

/** @param {string} name @param {Layout} layout */
export function layOut(name, { columns, stock, foundations = [], waste = [], cells = [] }) {
  const game = GAMES[name];
  const others = { foundation: foundations, waste: [waste], cell: cells };
  const piles = game.roles.map((role, pile) => {
    const { down, up } =
      role === "column"
        ? columns[pile]
        : { down: [], up: others[role][pile - game.roles.indexOf(role)] ?? [] };
    return { down: down.map(parseCard), up: up.map(parseCard) };
  });
  return settle({
    game,
    piles,
    stock: stock.map(parseCard),
    cleared: [],
    moveCount: 0,
    before: null,
  });
}

/** @param {Table} table @returns {Layout} */
export function layoutOf({ game, piles, stock }) {
  const codes = (/** @type {Card[]} */ cards) => cards.map((card) => card.code);
  const [foundations, wastes, cells] = /** @type {const} */ (["foundation", "waste", "cell"]).map(
    (role) => pilesOf(game, role).map((pile) => codes(piles[pile].up)),
  );
  return {
    columns: pilesOf(game, "column").map((n) => ({
      down: codes(piles[n].down),
      up: codes(piles[n].up),
    })),
    stock: codes(stock),
    ...(foundations.length && { foundations }),
    ...(wastes.length && { waste: wastes[0] }),
    ...(cells.length && { cells }),
  };
}

/** The full foundations or, in a game that has none, the runs that have left the table.
 * @param {Table} table */
export function runsOf({ game, piles, stock }) {
  const foundations = pilesOf(game, "foundation");
  if (foundations.length)
    return foundations.filter((n) => piles[n].up.length === RUN_LENGTH).length;
  const cards = piles.reduce((sum, { down, up }) => sum + down.length + up.length, stock.length);
  return game.runsToWin - cards / RUN_LENGTH;
}

/** @param {Table} table */
export const isWon = (table) => runsOf(table) === table.game.runsToWin;

/** @param {Table} table */
export const scoreOf = (table) => OPENING_SCORE - table.moveCount + RUN_BONUS * runsOf(table);

/** @param {Table} table @param {Action} action @returns {Reason | null} */
export function refusal(table, action) {
  const { game, piles } = table;
  if (isWon(table)) return "game_over";
  if (action.type === "undo") return table.before ? null : "nothing_to_undo";
  if (action.type === "deal") return game.dealRefusal(table);
  const { from, to, count } = action;
  if (!piles[from] || !piles[to]) return "no_such_column";
  if (from === to) return "same_column";
  return count > piles[from].up.length ? "not_face_up" : game.moveRefusal(table, action);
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
  const { ups, stock } =
    step.type === "deal" ? table.game.afterDeal(table) : afterMove(table, step);
  const piles = table.piles.map(({ down }, pile) => ({ down, up: ups[pile] }));
  return { ...table, piles, stock, moveCount: table.moveCount + 1, before: table };
}

/** @param {Table} table @param {Move} move */
function afterMove({ piles, stock }, { from, to, count }) {
  const ups = piles.map(({ up }) => up);
  ups[to] = [...ups[to], ...ups[from].slice(-count)];
  ups[from] = ups[from].slice(0, -count);
  return { ups, stock };
}

/** @param {Table} table @returns {Table} */
function settle(table) {
  const cleared = [...table.cleared];
  const runsLeave = !table.game.roles.includes("foundation");
  const piles = table.piles.map(({ down, up }) => {
    while (runsLeave && topRunLength(up) === RUN_LENGTH) {
      cleared.push(up.slice(-RUN_LENGTH));
      up = up.slice(0, -RUN_LENGTH);
    }
    return up.length ? { down, up } : { down: down.slice(0, -1), up: down.slice(-1) };
  });
  return { ...table, piles, cleared };
}
