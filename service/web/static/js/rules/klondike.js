/** @import { Game } from "./game.js" */
import { ontoAnyPile, withFoundations } from "./foundations.js";
import { piles } from "./game.js";

const WASTE = 11;

/** @type {Game} */
export const klondike = {
  ...withFoundations,
  roles: [...piles("column", 7), ...piles("foundation", 4), "waste"],
  dealSize: 1,
  moveRefusal: ontoAnyPile(false),
  dealRefusal: ({ piles, stock }) =>
    stock.length || piles[WASTE].up.length ? null : "stock_empty",
  afterDeal({ game, piles, stock }) {
    const ups = piles.map(({ up }) => up);
    if (!stock.length) return { ups: ups.with(WASTE, []), stock: ups[WASTE] };
    const waste = [...ups[WASTE], ...stock.slice(0, game.dealSize)];
    return { ups: ups.with(WASTE, waste), stock: stock.slice(game.dealSize) };
  },
  winnableByDefault: true,
  firstWords: "Build each suit up from its ace. Tap a card to play it, and the stock to deal.",
};

/** @type {Game} */
export const klondikeDrawThree = { ...klondike, dealSize: 3 };
