/** @import { Hint } from "../api/shapes.js" */
/** @import { Board } from "../board/board.js" */
/** @import { Table } from "../rules/table.js" */
/** @import { Chrome } from "./chrome.js" */
import { request } from "../api/request.js";
import { describe, REFUSALS } from "../game/narration.js";
import { isWon, layoutOf } from "../rules/table.js";
import { messageOf } from "../words.js";

/** Asks the service for a hint, and lights up its move on the board. */
export class Hints {
  /** @type {Table | null} */
  #asking = null;

  /** @param {string} game @param {Board} board @param {Chrome} chrome */
  constructor(game, board, chrome) {
    this.game = game;
    this.board = board;
    this.chrome = chrome;
  }

  async ask() {
    const { table } = this.board;
    if (isWon(table)) return this.chrome.say(REFUSALS.game_over, "refusal");
    if (this.#asking === table) return;
    this.clear();
    this.#asking = table;
    this.chrome.say("Looking…");
    try {
      const hint = await request("/hints", {
        body: { game: this.game, layout: layoutOf(table) },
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
    this.board.mark("hinted", []);
    this.board.mark("hinted-target", []);
  }

  /** @param {Hint} hint */
  #show({ move, winnable, why }) {
    const { board, chrome } = this;
    chrome.say(why, winnable === false ? "refusal" : "hint");
    if (!move) return;
    chrome.announce(describe(board.table, move));
    if (move.type === "deal") return board.mark("hinted", [board.stock]);
    board.mark(
      "hinted",
      board.viewsOf(move).map(({ element }) => element),
    );
    board.mark("hinted-target", [board.elementAt({ from: move.to, count: 1 })]);
  }
}
