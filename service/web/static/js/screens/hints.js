/** @import { Hint } from "../api/shapes.js" */
/** @import { Hand } from "../board/hand.js" */
/** @import { Attempt } from "../game/attempt.js" */
/** @import { Table } from "../rules/table.js" */
/** @import { Chrome } from "./chrome.js" */
import { request } from "../api/request.js";
import { describe, REFUSALS } from "../game/narration.js";
import { untimed } from "../game/steps.js";
import { isWon } from "../rules/table.js";
import { messageOf } from "../words.js";

/** Asks the service for a hint, and lights up its move on the board. */
export class Hints {
  /** @type {Table | null} */
  #asking = null;

  /** @param {Attempt} attempt @param {Hand} hand @param {Chrome} chrome
   * @param {() => HTMLElement | false} reviewButton to offer at a dead end */
  constructor(attempt, hand, chrome, reviewButton) {
    this.reviewButton = reviewButton;
    this.attempt = attempt;
    this.hand = hand;
    this.board = hand.board;
    this.chrome = chrome;
  }

  async ask() {
    const { table } = this.board;
    if (isWon(table)) return this.chrome.say(REFUSALS.game_over, "refusal");
    if (this.#asking === table) return;
    this.clear();
    this.hand.release();
    this.#asking = table;
    this.chrome.say("Looking…");
    const { deal, history } = this.attempt;
    try {
      const hint = await request("/hints", {
        body: { game: deal.game, layout: deal.layout, moves: untimed(history) },
      });
      if (this.#asking === table) this.#show(hint);
    } catch (error) {
      if (this.#asking === table) this.chrome.say(`No hint. ${messageOf(error)}`, "refusal");
    }
    if (this.#asking === table) this.#asking = null;
  }

  /** Also drops an answer that is still on its way. */
  clear() {
    this.#asking = null;
    this.hand.hinted = null;
    this.board.light(null);
  }

  /** @param {Hint} hint */
  #show({ move, winnable, why }) {
    const { board, chrome } = this;
    chrome.say(why, winnable === false ? "refusal" : "hint", !move && this.reviewButton());
    if (!move || move.type === "undo") return;
    this.attempt.countHint();
    this.hand.release();
    chrome.announce(describe(board.table, move));
    this.hand.hinted = move.type === "move" ? move : null;
    board.light(move);
  }
}
