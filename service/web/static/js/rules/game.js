/** @import { Card } from "./cards.js" */
/** @import { Move, Reason, Table } from "./table.js" */
import { followsInSuit, KING } from "./cards.js";

/** @typedef {"column" | "foundation" | "waste" | "cell"} Role */

/**
 * What a game states about itself. No other module asks which game it has.
 * @typedef {object} Game
 * @property {Role[]} roles of each pile, by its number: the columns come first
 * @property {number} runsToWin
 * @property {number} dealSize 0 where there is no stock
 * @property {(card: Card, under: Card) => boolean} follows whether the two make a run
 * @property {(faceUp: Card[]) => number} movable the most cards that can leave a column together
 * @property {(table: Table, move: Move) => Reason | null} moveRefusal
 * @property {(table: Table) => Reason | null} dealRefusal
 * @property {(table: Table) => { ups: Card[][], stock: Card[] }} afterDeal
 * @property {boolean} tapSends a tap sends a card to its best spot, and does not pick it up
 * @property {boolean} winnableByDefault New Game deals a solved deal unless told otherwise
 * @property {number} [lastNumberedDeal]
 * @property {string} firstWords how to begin
 * @property {string} runRule which cards move together
 * @property {(card: Card) => string} landsOn in words
 */

/** @param {Role} role @param {number} count @returns {Role[]} */
export const piles = (role, count) => Array(count).fill(role);

/** The numbers of the piles that have this role. @param {Game} game @param {Role} role */
export const pilesOf = ({ roles }, role) => [...roles.keys()].filter((n) => roles[n] === role);

/** The rule for a move onto a column.
 * @param {(card: Card, under: Card) => boolean} fits @param {boolean} anyCardFills
 * @returns {Game["moveRefusal"]} */
export const ontoColumn =
  (fits, anyCardFills) =>
  ({ game, piles }, { from, to, count }) => {
    const { up } = piles[from];
    if (count > game.movable(up)) return "not_a_run";
    const [card, under] = [up[up.length - count], piles[to].up.at(-1)];
    if (!under) return anyCardFills || card.rank === KING ? null : "king_only";
    return fits(card, under) ? null : "does_not_fit";
  };

/** What the games of columns alone share.
 * @type {Pick<Game, "follows" | "dealRefusal" | "afterDeal" | "runRule">} */
export const columnsAlone = {
  follows: followsInSuit,
  dealRefusal: ({ stock }) => (stock.length ? null : "stock_empty"),
  afterDeal: ({ game, piles, stock }) => ({
    ups: piles.map(({ up }, column) => (column < game.dealSize ? [...up, stock[column]] : up)),
    stock: stock.slice(game.dealSize),
  }),
  runRule: "Only cards of one suit, in order, move together.",
};
