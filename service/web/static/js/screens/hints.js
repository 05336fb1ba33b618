/** @import { Hint } from "../api/shapes.js" */
/** @import { Hand } from "../board/hand.js" */
/** @import { Attempt } from "../game/attempt.js" */
/** @import { Action, Table } from "../rules/table.js" */
/** @import { Chrome } from "./chrome.js" */
import { request } from "../api/request.js";
import { describe, REFUSALS } from "../game/narration.js";
import { isWon } from "../rules/table.js";
import { messageOf } from "../words.js";

/** Asks the service for a hint, and lights up its move on the board. */
export class Hints {
  /** @type {Table | null} */
  #asking = null;

  /** @param {Attempt} attempt @param {Hand} hand @param {Chrome} chrome */
  constructor(attempt, hand, chrome) {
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
        body: { game: deal.game, layout: deal.layout, moves: history.map(untimed) },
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
    this.board.mark("hinted", []);
    this.board.mark("hinted-target", []);
  }

  /** @param {Hint} hint */
  #show({ move, winnable, why }) {
    const { board, chrome } = this;
    chrome.say(why, winnable === false ? "refusal" : "hint");
    if (!move || move.type === "undo") return;
    this.attempt.countHint();
    this.hand.release();
    chrome.announce(describe(board.table, move));
    if (move.type === "deal") return board.mark("hinted", [board.stock]);
    this.hand.hinted = move;
    board.mark(
      "hinted",
      board.viewsOf(move).map(({ element }) => element),
    );
    board.mark("hinted-target", [board.elementAt({ from: move.to, count: 1 })]);
  }
}

/** @param {Action} action */
const untimed = (action) => ({ ...action, at_ms: undefined });
