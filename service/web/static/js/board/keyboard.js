/** @import { Group } from "../rules/spots.js" */
/** @import { Hand } from "./hand.js" */

/** The keyboard's place on the table. It is the cards' one tab stop, and arrow keys move it. */
export class Cursor {
  /** @type {Group} */
  #at = { from: 0, count: 1 };
  #hand;

  /** @param {Hand} hand @param {AbortSignal} signal */
  constructor(hand, signal) {
    this.#hand = hand;
    addEventListener("keydown", (event) => this.#press(event), { signal });
    hand.board.element.addEventListener("focusin", ({ target }) => {
      const group = hand.board.groupAt(target);
      if (group) this.#moveTo(group, false);
    });
    this.#moveTo(this.#at, false);
  }

  /** Keep the cursor on a card, and the focus with it, while the table changes.
   * @param {() => void} change @param {number} [column] where to go on from */
  across(change, column = this.#at.from) {
    const focused = this.#hasFocus;
    change();
    this.#moveTo({ from: column, count: 1 }, focused);
  }

  get #hasFocus() {
    return this.#hand.board.groupAt(document.activeElement) !== null;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!isForTable(event) || event.ctrlKey || event.metaKey) return;
    const hand = this.#hand;
    const { from, count } = this.#at;
    const last = hand.board.table.columns.length - 1;
    /** @type {Record<string, Group | undefined>} */
    const destinations = {
      ArrowLeft: { from: from ? from - 1 : last, count: 1 },
      ArrowRight: { from: from < last ? from + 1 : 0, count: 1 },
      ArrowUp: { from, count: count + 1 },
      ArrowDown: { from, count: count - 1 },
      Home: { from: 0, count: 1 },
      End: { from: last, count: 1 },
    };
    const destination = destinations[event.key];
    if (destination) this.#moveTo(this.#hasFocus ? destination : this.#at, true);
    else if (event.key === "Escape" && hand.held) hand.putDown(hand.held.from);
    else if (!this.#hasFocus || !["Enter", " "].includes(event.key)) return;
    else if (!event.repeat) this.#act(event.key);
    event.preventDefault();
  }

  /** @param {string} key */
  #act(key) {
    const hand = this.#hand;
    if (hand.held) hand.putDown(this.#at.from);
    else if (key === "Enter") hand.pickUp(this.#at);
    else hand.send(this.#at);
  }

  /** @param {Group} group @param {boolean} focus */
  #moveTo({ from, count }, focus) {
    const { board } = this.#hand;
    const faceUp = board.table.columns[from].up.length;
    this.#at = { from, count: Math.max(1, Math.min(count, faceUp)) };
    board.element.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    const element = board.elementAt(this.#at);
    element.tabIndex = 0;
    if (focus) element.focus({ preventScroll: true });
  }
}

/** @param {KeyboardEvent} event */
export const isForTable = (event) => !event.altKey && !document.querySelector("dialog[open]");
