/** @import { Move, Table, Step } from "./table.js" */
import { followsInSuit, topRunLength } from "./cards.js";
import { foundationOf } from "./foundations.js";
import { isWon, play, refusal } from "./table.js";

/** @typedef {{ from: number, count: number }} Group the top `count` cards of a pile */

/** @param {Table} table @param {Group} group */
export function leadOf({ piles }, { from, count }) {
  const { up } = piles[from];
  return up[up.length - count];
}

/** The most cards that can leave the pile together. @param {Table} table @param {number} pile */
export function movableFrom({ game, piles }, pile) {
  const { up } = piles[pile];
  return game.roles[pile] === "column" ? game.movable(up) : Math.min(1, up.length);
}

/** Where the group may go, by pile number. @param {Table} table @param {Group} group */
export function movesOf(table, { from, count }) {
  return table.piles
    .map((_, to) => /** @type {Move} */ ({ type: "move", from, to, count }))
    .filter((move) => !refusal(table, move));
}

/** @param {Table} table @returns {Group[]} */
export function groupsOf(table) {
  return table.piles.flatMap((_, from) =>
    Array.from({ length: movableFrom(table, from) }, (_, index) => ({ from, count: index + 1 })),
  );
}

/** @param {Table} table @returns {Step[]} */
export function legalSteps(table) {
  const moves = groupsOf(table).flatMap((group) => movesOf(table, group));
  return refusal(table, { type: "deal" }) ? moves : [...moves, { type: "deal" }];
}

/** Where a tap sends the group: a foundation, the longest run in suit, any other column with
 * cards, an empty column, or else a cell.
 * @param {Table} table @param {Group} group @returns {Move | undefined} */
export function bestSpot(table, group) {
  const card = leadOf(table, group);
  const worth = (/** @type {Move} */ { to }) => {
    const [role, { up }] = [table.game.roles[to], table.piles[to]];
    if (role !== "column") return role === "foundation" ? Infinity : -2;
    if (!up.length) return -1;
    return followsInSuit(card, up[up.length - 1]) ? topRunLength(up) : 0;
  };
  return movesOf(table, group).sort((a, b) => worth(b) - worth(a))[0];
}

/** The moves that finish a game which is plainly won: every card is in view, and can go straight
 * to its foundation. None for any other table. @param {Table} table */
export function plainFinish(table) {
  const { game, piles, stock } = table;
  if (!game.roles.includes("foundation") || stock.length) return [];
  if (piles.some(({ down }) => down.length)) return [];
  /** @type {Move[]} */
  const moves = [];
  for (let move = nextHome(table); move; move = nextHome(table)) {
    moves.push(move);
    table = play(table, move);
  }
  return isWon(table) ? moves : [];
}

/** @param {Table} table */
function nextHome(table) {
  return table.piles
    .flatMap(({ up }, from) =>
      up.slice(-1).map((card) => {
        return /** @type {Move} */ ({
          type: "move",
          from,
          to: foundationOf(table.game, card),
          count: 1,
        });
      }),
    )
    .find((move) => !refusal(table, move));
}
