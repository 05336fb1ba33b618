/** @import { Card } from "../rules/cards.js" */
/** @import { Pile, Table } from "../rules/table.js" */
import { INDEX_DEPTH } from "../art/faces.js";
import { RUN_LENGTH } from "../rules/cards.js";
import { pilesOf } from "../rules/game.js";

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { z: number, pile: string, faceUp: boolean, turn?: number,
 *   indexSize?: number }} Place
 * @typedef {ReturnType<typeof measure>} Frame
 */

const CARD_SHAPE = 1.4;
const WIDEST_CARD = 132;
const COMPACT_BELOW = 62;
const RAIL_COLUMNS = 1.3;
const CARDS_HIGH = 4.6;
const CARDS_HIGH_UNDER_A_ROW = 5.1;
const MOST_DEALS = 5;
// A few sizes only, so that a move seldom redraws a column.
const INDEX_SIZES = [1, 0.85, 0.72, 0.6, 0.5, 0.4];

// How much of a covered card shows, in card heights, from roomy to tight. Face-down cards give way
// first, then the indexes shrink, and then go the middles of runs, whose ranks the player can infer.
const FANS = {
  full: [
    { down: 0.09, inRun: 0.2, up: 0.2 },
    { down: 0.06, inRun: 0.18, up: 0.185 },
    { down: 0.055, inRun: 0.11, up: 0.11 },
    { down: 0.05, inRun: 0.04, up: 0.11 },
  ],
  compact: [
    { down: 0.16, inRun: 0.44, up: 0.44 },
    { down: 0.08, inRun: 0.33, up: 0.33 },
    { down: 0.07, inRun: 0.16, up: 0.16 },
    { down: 0.06, inRun: 0.07, up: 0.16 },
  ],
};
const FLAT = { down: 0, inRun: 0, up: 0 };

/** The stock and the cleared runs take a rail beside the columns, or a row above if that is narrow.
 * Foundations, waste and cells always take a row above.
 * @param {Table} table @param {number} width @param {number} height */
export function measure({ game }, width, height) {
  const columns = pilesOf(game, "column");
  const hasRow = columns.length < game.roles.length;
  const isWide = width > height * 1.1;
  const railed = isWide && !hasRow;
  const lanes = columns.length + (railed ? RAIL_COLUMNS : 0);
  const margin = Math.max(2, width * (isWide ? 0.012 : 0.005));
  const share = isWide ? 0.89 : 0.94;
  const cardsHigh = hasRow ? CARDS_HIGH_UNDER_A_ROW : CARDS_HIGH;
  const widest = Math.min(WIDEST_CARD, height / cardsHigh / CARD_SHAPE);
  const pitch = Math.min((width - 2 * margin) / lanes, (widest / share) * 1.08);
  const cardWidth = Math.floor(Math.min(pitch * share, widest));
  const cardHeight = Math.round(cardWidth * CARD_SHAPE);
  const left = (width - pitch * lanes + pitch - cardWidth) / 2;
  const edge = Math.max(8, Math.round(cardHeight * 0.1));
  const bottom = height - 4;
  const columnX = (/** @type {number} */ column) =>
    Math.round(left + pitch * (column + lanes - columns.length));

  const runsTop = edge + cardHeight * 1.65;
  const runGaps = game.runsToWin - 1;
  const runStep = railed
    ? Math.min(cardHeight * 0.36, (bottom - runsTop - cardHeight) / runGaps)
    : Math.min(pitch, (pitch * (columns.length - 3.5)) / runGaps);
  /** @type {(run: number) => Point} */
  const runAt = (run) =>
    railed ? { x: left, y: runsTop + run * runStep } : { x: left + run * runStep, y: edge };
  /** @type {(deal: number) => Point} */
  const stockAt = (deal) => {
    if (hasRow) return { x: columnX(0), y: edge };
    return railed
      ? { x: left, y: edge + (deal * cardHeight * 0.4) / MOST_DEALS }
      : { x: columnX(columns.length - 1) - (deal * cardWidth * 1.4) / MOST_DEALS, y: edge };
  };

  const top = railed ? edge : 2 * edge + cardHeight + 6;
  // The foundations end the row. The other piles begin it, after any stock.
  const firstLanes = { foundation: columns.length - game.runsToWin, waste: 1, cell: 0 };
  /** @type {(pile: number) => Point} */
  const pileAt = (pile) => {
    const role = game.roles[pile];
    if (role === "column") return { x: columnX(pile), y: top };
    return { x: columnX(firstLanes[role] + pile - game.roles.indexOf(role)), y: edge };
  };
  const compact = cardWidth < COMPACT_BELOW;
  const sizes = { width, height, cardWidth, cardHeight, pitch, compact, top, bottom };
  return { ...sizes, pileAt, runAt, stockAt };
}

/** @param {Table} table @param {Frame} frame */
export function placeCards({ game, piles, stock, cleared }, frame) {
  /** @type {Map<Card, Place>} */
  const places = new Map();
  for (const [index, column] of piles.entries()) {
    const pile = `pile ${index}`;
    let { x, y } = frame.pileAt(index);
    if (game.roles[index] !== "column") {
      // The waste fans out as many cards as a deal brings.
      const fanned = game.roles[index] === "waste" ? game.dealSize : 1;
      const stacked = Math.max(0, column.up.length - fanned);
      for (const [z, card] of column.up.entries()) {
        const shift = (Math.max(0, z - stacked) * frame.pitch) / 2.15;
        places.set(card, { x: x + shift, y, z, pile, faceUp: true });
      }
      continue;
    }
    const { strips, indexSize } = fan(column, game.follows, frame);
    for (const [z, card] of [...column.down, ...column.up].entries()) {
      const faceUp = z >= column.down.length;
      places.set(card, { x, y, z, pile, faceUp, indexSize: z < strips.length ? indexSize : 1 });
      y += strips[z];
    }
  }
  for (const [z, card] of stock.toReversed().entries()) {
    const point = frame.stockAt(Math.floor(z / game.dealSize));
    places.set(card, { ...point, z, pile: "stock", faceUp: false });
  }
  for (const [z, card] of cleared.flatMap((run) => run.toReversed()).entries()) {
    const point = frame.runAt(Math.floor(z / RUN_LENGTH));
    places.set(card, { ...point, z, pile: "cleared", faceUp: true });
  }
  return places;
}

/** After a win the whole deck fans out in a wheel. @param {Table} table @param {Frame} frame */
export function placeWheel({ cleared, piles }, { width, height, cardWidth, cardHeight }) {
  const cards = [...cleared.flatMap((run) => run.toReversed()), ...piles.flatMap(({ up }) => up)];
  const radius = (Math.min(width, height) - cardHeight) / 2 - 10;
  /** @type {Map<Card, Place>} */
  const places = new Map();
  for (const [z, card] of cards.entries()) {
    const turn = z / cards.length;
    const x = (width - cardWidth) / 2 + radius * Math.sin(2 * Math.PI * turn);
    const y = (height - cardHeight) / 2 - radius * Math.cos(2 * Math.PI * turn);
    places.set(card, { x, y, z, turn, pile: "wheel", faceUp: true });
  }
  return places;
}

/** How many pixels of each covered card show, so that the column ends on the table, and how large
 * an index they hold.
 * @param {Pile} column @param {Table["game"]["follows"]} follows @param {Frame} frame */
function fan({ down, up }, follows, { compact, cardHeight, top, bottom }) {
  const isInRun = (/** @type {number} */ index) =>
    index > 0 && follows(up[index], up[index - 1]) && follows(up[index + 1], up[index]);
  /** @type {(keyof typeof FLAT)[]} */
  const kinds = up.slice(0, -1).map((_, index) => (isInRun(index) ? "inRun" : "up"));
  kinds.unshift(...down.map(() => /** @type {const} */ ("down")));

  const room = Math.max(0, (bottom - top) / cardHeight - 1);
  const length = (/** @type {typeof FLAT} */ fan) =>
    kinds.reduce((sum, kind) => sum + fan[kind], 0);
  const face = compact ? "compact" : "full";
  const fans = [...FANS[face], FLAT];
  const fitting = fans.findIndex((fan) => length(fan) <= room);
  const [tight, loose] = [fans[fitting], fans[Math.max(0, fitting - 1)]];
  const slack = fitting && (room - length(tight)) / (length(loose) - length(tight));
  const depth = (/** @type {keyof typeof FLAT} */ kind) =>
    tight[kind] + slack * (loose[kind] - tight[kind]);
  return {
    strips: kinds.map((kind) => cardHeight * depth(kind)),
    indexSize:
      INDEX_SIZES.find((size) => size * INDEX_DEPTH[face] <= depth("up")) ??
      Math.min(...INDEX_SIZES),
  };
}
