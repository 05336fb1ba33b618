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
   * @param {() => void} change @param {number} [pile] where to go on from */
  across(change, pile = this.#at.from) {
    const focused = this.#hasFocus;
    change();
    this.#moveTo({ from: pile, count: 1 }, focused);
  }

  get #hasFocus() {
    return this.#hand.board.groupAt(document.activeElement) !== null;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!isForTable(event) || event.ctrlKey || event.metaKey) return;
    const hand = this.#hand;
    const destination = this.#destinations()[event.key];
    if (destination) this.#moveTo(this.#hasFocus ? destination : this.#at, true);
    else if (event.key === "Escape" && hand.held) hand.putDown(hand.held.from);
    else if (!this.#hasFocus || !["Enter", " "].includes(event.key)) return;
    else if (!event.repeat) this.#act(event.key);
    event.preventDefault();
  }

  /** Up leads off a column's last card to the row above, if there is one, and down leads back.
   * @returns {Record<string, Group | undefined>} */
  #destinations() {
    const { board, held } = this.#hand;
    const { game, piles } = board.table;
    const { from, count } = this.#at;
    const x = (/** @type {number} */ pile) => board.frame.pileAt(pile).x;
    const isColumn = (/** @type {number} */ pile) => game.roles[pile] === "column";
    const all = [...piles.keys()].sort((a, b) => x(a) - x(b));
    const row = all.filter((pile) => isColumn(pile) === isColumn(from));
    const [across] = all
      .filter((pile) => !row.includes(pile))
      .sort((a, b) => Math.abs(x(a) - x(from)) - Math.abs(x(b) - x(from)));
    const topOf = (/** @type {number} */ pile) => ({ from: pile, count: 1 });
    const along = (/** @type {number} */ index) => topOf(row[(index + row.length) % row.length]);
    const leaves =
      across !== undefined && isColumn(from) && (held || count >= piles[from].up.length);
    return {
      ArrowLeft: along(row.indexOf(from) - 1),
      ArrowRight: along(row.indexOf(from) + 1),
      ArrowUp: leaves ? topOf(across) : { from, count: isColumn(from) ? count + 1 : 1 },
      ArrowDown: isColumn(from) ? { from, count: count - 1 } : topOf(across),
      Home: along(0),
      End: along(-1),
    };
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
    const faceUp = board.table.piles[from].up.length;
    this.#at = { from, count: Math.max(1, Math.min(count, faceUp)) };
    board.element.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    const element = board.elementAt(this.#at);
    element.tabIndex = 0;
    if (focus) element.focus({ preventScroll: true });
  }
}

/** @param {KeyboardEvent} event */
export const isForTable = (event) => !event.altKey && !document.querySelector("dialog[open]");
