/** @import { Action, Table, Reason, Step } from "../rules/table.js" */
/** @import { Deal } from "./saves.js" */
import { post } from "../api/outbox.js";
import { dealRoute } from "../routes.js";
import { isWon, layOut, play, refusal } from "../rules/table.js";
import { Clock } from "./clock.js";
import { savedGame, savedTime, saveGame, saveTime } from "./saves.js";

export const MAX_MOVES = 10_000;

/** One try at a deal, from its first card to a win or a restart. It saves itself as it goes. */
export class Attempt {
  id = "";
  clock = new Clock();
  /** The moves and deals still standing: an undone one is left out. @type {Step[]} */
  steps = [];
  #opening;

  /** Resumes the saved game of this deal, if there is one. @param {Deal} deal */
  constructor(deal) {
    this.deal = deal;
    this.#opening = layOut(deal.game, deal.layout);
    this.table = this.#opening;
    if (!this.catchUp()) this.restart();
  }

  get won() {
    return isWon(this.table);
  }

  restart() {
    // Not crypto.randomUUID, which a plain-http origin lacks.
    this.id = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
    this.steps = [];
    this.table = this.#opening;
    this.clock.ms = 0;
    this.#save();
  }

  /** @param {Action} action @returns {Reason | "too_many_moves" | null} why not, if refused */
  play(action) {
    const reason = refusal(this.table, action);
    if (reason) return reason;
    if (action.type === "undo") this.steps.pop();
    else if (this.steps.length < MAX_MOVES) this.steps.push({ ...action, at_ms: this.clock.ms });
    else return "too_many_moves";
    this.table = play(this.table, action);
    if (this.won) this.#finish();
    this.#save();
    return null;
  }

  keepTime() {
    saveTime(this.id, this.clock.ms);
  }

  /** Take up what is saved, which another tab may have played on. True if the table changed. */
  catchUp() {
    const save = savedGame(dealRoute(this.deal));
    if (save?.deal.seed !== this.deal.seed) return false;
    const same = save.id === this.id;
    const changed = !same || JSON.stringify(save.steps) !== JSON.stringify(this.steps);
    if (changed) {
      const table = replayed(this.#opening, save.steps);
      if (!table) return false;
      this.id = save.id;
      this.steps = [...save.steps];
      this.table = table;
    }
    this.clock.ms = Math.max(same ? this.clock.ms : 0, savedTime(save.id), this.#lastStepTime);
    if (this.won) this.#stopClock();
    return changed;
  }

  get #lastStepTime() {
    return this.steps.at(-1)?.at_ms ?? 0;
  }

  #stopClock() {
    this.clock.running = false;
    this.clock.ms = this.#lastStepTime;
  }

  #finish() {
    this.#stopClock();
    const { game, day } = this.deal;
    if (day) post({ id: this.id, game, day, moves: this.steps });
  }

  #save() {
    saveGame({ id: this.id, deal: this.deal, steps: this.steps, won: this.won });
    this.keepTime();
  }
}

/** @param {Table} opening @param {Step[]} steps @returns {Table | null} null if damaged */
function replayed(opening, steps) {
  try {
    return steps.reduce(play, opening);
  } catch {
    return null;
  }
}
