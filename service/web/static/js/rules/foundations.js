// What Klondike and FreeCell share: columns in alternating colours, and four foundations.

/** @import { Card } from "./cards.js" */
/** @import { Game } from "./game.js" */
import { isRed, rankName, SUITS, topRunLength } from "./cards.js";
import { ontoColumn, pilesOf } from "./game.js";

/** @param {Card} card @param {Card} under */
const goesOn = (card, under) => card.rank + 1 === under.rank && isRed(card) !== isRed(under);

/** The pile number of the card's foundation. @param {Game} game @param {Card} card */
export const foundationOf = (game, { suit }) => pilesOf(game, "foundation")[SUITS.indexOf(suit)];

/** @param {boolean} anyCardFills @returns {Game["moveRefusal"]} */
export const ontoAnyPile = (anyCardFills) => (table, move) => {
  const { game, piles } = table;
  const [source, target] = [game.roles[move.from], game.roles[move.to]];
  if (target === "waste") return "wrong_pile";
  if (move.count > 1 && (source !== "column" || target !== "column")) return "one_card_only";
  if (target === "column") return ontoColumn(goesOn, anyCardFills)(table, move);
  const [{ up }, { length }] = [piles[move.from], piles[move.to].up];
  const card = up[up.length - 1];
  const fits =
    target === "cell" ? !length : move.to === foundationOf(game, card) && card.rank === length + 1;
  return fits ? null : "does_not_fit";
};

/** @type {Pick<Game, "runsToWin" | "follows" | "movable" | "tapSends" | "runRule" | "landsOn">} */
export const withFoundations = {
  runsToWin: 4,
  follows: goesOn,
  movable: (faceUp) => topRunLength(faceUp, goesOn),
  tapSends: true,
  runRule: "Only cards in order, and in alternating colours, move together.",
  landsOn: (card) => `a ${isRed(card) ? "black" : "red"} ${rankName(card.rank + 1)}`,
};
