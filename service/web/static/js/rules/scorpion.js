/** @import { Game } from "./game.js" */
import { cardName, followsInSuit } from "./cards.js";
import { columnsAlone, ontoColumn, piles } from "./game.js";

/** @type {Game} */
export const scorpion = {
  ...columnsAlone,
  roles: piles("column", 7),
  runsToWin: 4,
  dealSize: 3,
  movable: (faceUp) => faceUp.length,
  moveRefusal: ontoColumn(followsInSuit, false),
  tapSends: false,
  // Many shuffles are lost before the first move.
  winnableByDefault: true,
  firstWords: "Build down in suit. Drag any card that you can see, or tap it and then its target.",
  landsOn: ({ rank, suit }) => `the ${cardName({ rank: rank + 1, suit })}`,
};

/** @type {Game} */
export const wasp = { ...scorpion, moveRefusal: ontoColumn(followsInSuit, true) };
