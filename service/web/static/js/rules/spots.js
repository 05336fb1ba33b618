/** @import { Move, Table, Step } from "./table.js" */
import { followsInSuit, topRunLength } from "./cards.js";
import { refusal } from "./table.js";

/** @typedef {{ from: number, count: number }} Group the top `count` cards of a column */

/** @param {Table} table @param {Group} group */
export function leadOf({ columns }, { from, count }) {
  const { up } = columns[from];
  return up[up.length - count];
}

/** Where the group may go, from left to right. @param {Table} table @param {Group} group */
export function movesOf(table, { from, count }) {
  return table.columns
    .map((_, to) => /** @type {Move} */ ({ type: "move", from, to, count }))
    .filter((move) => !refusal(table, move));
}

/** @param {Table} table @returns {Group[]} */
export function groupsOf({ game, columns }) {
  return columns.flatMap(({ up }, from) =>
    Array.from({ length: game.movable(up) }, (_, index) => ({ from, count: index + 1 })),
  );
}

/** @param {Table} table @returns {Step[]} */
export function legalSteps(table) {
  const moves = groupsOf(table).flatMap((group) => movesOf(table, group));
  return refusal(table, { type: "deal" }) ? moves : [...moves, { type: "deal" }];
}

/** Where a tap sends the group: the longest run in suit, else off suit, else an empty column.
 * @param {Table} table @param {Group} group @returns {Move | undefined} */
export function bestSpot(table, group) {
  const card = leadOf(table, group);
  const worth = (/** @type {Move} */ { to }) => {
    const { up } = table.columns[to];
    if (!up.length) return -1;
    return followsInSuit(card, up[up.length - 1]) ? topRunLength(up) : 0;
  };
  return movesOf(table, group).sort((a, b) => worth(b) - worth(a))[0];
}
