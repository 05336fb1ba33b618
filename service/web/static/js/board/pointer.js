/** @import { Group } from "../rules/spots.js" */
/** @import { Hand } from "./hand.js" */
import { REFUSALS } from "../game/narration.js";
import { movesOf } from "../rules/spots.js";

const DRAG_AFTER_PX = 10;
const DOUBLE_TAP_MS = 450;
// Shorter, since a tap that is ignored must not be one that the player meant.
const BOUNCE_MS = 320;
const BOUNCE_PX = 24;

/** Drags and taps, by mouse, pen or finger. @param {Hand} hand @param {AbortSignal} signal */
export function listenToPointer(hand, signal) {
  const { board } = hand;
  /** @type {{ id: number, x: number, y: number, group: Group } | null} */
  let press = null;
  let dragging = false;
  /** @type {{ card: Element, at: number } | null} */
  let lastTap = null;
  /** The last click, and its place in a quick series on one spot. */
  let lastClick = { x: 0, y: 0, at: -Infinity, count: 0, played: false };

  board.element.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button) return;
    if (press && dragging) endDrag(null);
    const group = board.groupAt(event.target);
    dragging = false;
    press =
      group && (group.count || isOnFaceDown(group.from, event))
        ? { id: event.pointerId, x: event.x, y: event.y, group }
        : null;
  });
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", lift, { signal });
  addEventListener("pointercancel", lift, { signal });
  // Left alone, a quick drag ends as a fling, and Chromium spends the next tap on stopping it.
  board.element.addEventListener("touchmove", (event) => dragging && event.preventDefault(), {
    passive: false,
  });
  // Taps arrive as clicks, which is also how a screen reader presses a card.
  board.element.addEventListener("click", (event) => {
    if (dragging && event.detail) return;
    const count = repeatsLastClick(event) ? lastClick.count + 1 : 1;
    const before = board.table;
    // The second half of a double tap would deal again, or move what the first half uncovered.
    if (count !== 2 || !lastClick.played) {
      if (event.composedPath().includes(board.stock)) hand.dealer.play({ type: "deal" });
      else tap(event);
    }
    const played = board.table !== before;
    lastClick = { x: event.x, y: event.y, at: event.timeStamp, count, played };
  });

  /** @param {MouseEvent} event */
  function repeatsLastClick(event) {
    // A key or a screen reader presses with no detail, and a mouse knows its own double click.
    if (!event.detail) return false;
    if (event instanceof PointerEvent && event.pointerType === "mouse" && event.detail === 2) {
      return true;
    }
    const distance = Math.hypot(event.x - lastClick.x, event.y - lastClick.y);
    return event.timeStamp - lastClick.at < BOUNCE_MS && distance < BOUNCE_PX;
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (press?.id !== event.pointerId) return;
    const [dx, dy] = [event.x - press.x, event.y - press.y];
    if (!dragging) {
      if (Math.hypot(dx, dy) < DRAG_AFTER_PX) return;
      dragging = true;
      if (!press.group.count) hand.dealer.refuse(REFUSALS.not_face_up);
      if (board.table.piles[press.group.from].up.length >= press.group.count) {
        hand.pickUp(press.group);
      }
      if (hand.held) board.raise(board.viewsOf(hand.held));
    }
    // The hand also empties when a key or another tab changes the table mid-drag.
    if (hand.held !== press.group) return endDrag(null);
    const views = board.viewsOf(hand.held);
    board.mark(
      "dragged",
      views.map(({ element }) => element),
    );
    for (const view of views) view.shift(dx, dy);
  }

  /** @param {PointerEvent} event */
  function lift(event) {
    if (press?.id !== event.pointerId) return;
    const dropped = event.type === "pointerup" && hand.held === press.group;
    if (dragging) endDrag(dropped ? pileUnder(press, event) : null);
    press = null;
  }

  /** @param {number | null} pile */
  function endDrag(pile) {
    press = null;
    board.mark("dragged", []);
    if (pile !== null && hand.putDown(pile)) return;
    if (hand.held) hand.release();
    board.show(board.table);
  }

  /** The pile that the cards cover most, though any that they overlap and fit comes first.
   * @param {{ x: number, y: number, group: Group }} start @param {MouseEvent} release */
  function pileUnder({ group, ...start }, { x, y }) {
    const box = board.element.getBoundingClientRect();
    if (y < box.top || y > box.bottom) return null;
    const { pileAt, cardWidth, cardHeight, top } = board.frame;
    const { roles } = board.table.game;
    const { place } = board.viewsOf(group)[0];
    const [dx, dy] = [x - start.x, y - start.y];
    if (Math.hypot(dx, dy) < cardWidth / 2) return null;
    const inRow = roles.at(-1) !== "column" && place.y + dy + cardHeight / 2 < top;
    const distance = (/** @type {number} */ to) =>
      Math.abs(place.x + dx - (to === group.from ? place : pileAt(to)).x);
    const covered = [...roles.keys()]
      .filter((pile) => (roles[pile] !== "column") === inRow && distance(pile) < cardWidth * 0.8)
      .sort((a, b) => distance(a) - distance(b));
    if (covered[0] === group.from) return null;
    const fits = movesOf(board.table, group).map(({ to }) => to);
    return covered.find((pile) => fits.includes(pile)) ?? covered[0] ?? null;
  }

  /** @param {MouseEvent} event */
  function tap(event) {
    const tapped = board.groupAt(event.target);
    const group = tapped?.count ? hand.meantBy(tapped) : tapped;
    const earlier = lastTap;
    lastTap = null;
    if (!group) return hand.release();
    if (hand.held && hand.held.from !== group.from) {
      // A refused target may yet be the first half of a double tap on that card.
      if (!hand.putDown(group.from))
        lastTap = { card: board.elementAt(group), at: event.timeStamp };
      return;
    }
    if (!group.count) return tapBesideCards(group.from, event);

    if (board.table.game.tapSends) return hand.send(group);
    const card = board.elementAt(group);
    if (earlier?.card === card && event.timeStamp - earlier.at < DOUBLE_TAP_MS) {
      return hand.send(group);
    }
    lastTap = { card, at: event.timeStamp };
    if (hand.held?.count === group.count) hand.putDown(group.from);
    else hand.pickUp(group);
  }

  /** @param {number} column @param {MouseEvent} event */
  function tapBesideCards(column, event) {
    if (hand.held) hand.release();
    else if (isOnFaceDown(column, event)) hand.dealer.refuse(REFUSALS.not_face_up);
  }

  /** @param {number} column @param {MouseEvent} event */
  function isOnFaceDown(column, event) {
    const { down, up } = board.table.piles[column];
    return down.length > 0 && event.y < board.viewOf(up[0]).element.getBoundingClientRect().top;
  }
}
