// Keeps a daily's game on the server, so that another device can take it up.

/** @import { SavedAttempt } from "../api/shapes.js" */
/** @import { Step } from "../rules/table.js" */
/** @import { Attempt } from "./attempt.js" */
import { currentPlayer, readMine, requestAsPlayer } from "../api/player.js";
import { hasCode, Problem } from "../api/request.js";
import { dealRoute } from "../routes.js";
import { read, write } from "../storage.js";
import { spelled, standing } from "./steps.js";

/**
 * What this browser last agreed with the server. `sent` may have been stored without an answer.
 * @typedef {{ player: string, revision: number, steps: string, sent?: string }} Agreed
 */

/**
 * Asks the player about another device's game. Null leaves the question open.
 * @typedef {(theirs: Step[], losesMoves: boolean) => Promise<"theirs" | "mine" | null>} Choose
 */

const BETWEEN_SAVES_MS = 10_000;
// The server checks a win's clock against the last move of the first save, so that must be recent.
const FIRST_SAVE_WITHIN_MS = 5000;

export class Syncing {
  #attempt;
  #choose;
  #onTakenUp;
  #signal;
  #path;
  #key;
  #timer = 0;
  #notBefore = 0;
  #isOwed = false;
  #isUndecided = false;
  #queue = Promise.resolve();

  /** @param {Attempt} attempt of a daily @param {Choose} choose @param {() => void} onTakenUp
   * @param {AbortSignal} signal */
  constructor(attempt, choose, onTakenUp, signal) {
    this.#attempt = attempt;
    this.#choose = choose;
    this.#onTakenUp = onTakenUp;
    this.#signal = signal;
    this.#path = `/dailies/${attempt.deal.game}/${attempt.deal.day}/attempt`;
    this.#key = `agreed:${dealRoute(attempt.deal)}`;
    this.#isOwed = this.#agreed.revision > 0;
    const saveNow = () => this.#inTurn(() => this.#save());
    const look = () => this.#inTurn(() => this.#look().then(() => this.#saveSoon()));
    document.addEventListener("visibilitychange", () => (document.hidden ? saveNow() : look()), {
      signal,
    });
    addEventListener("online", look, { signal });
    signal.addEventListener("abort", saveNow);
    look();
  }

  /** Call after each move, undo or restart. */
  changed() {
    this.#isOwed = true;
    this.#saveSoon();
  }

  /** @returns {Agreed} */
  get #agreed() {
    const [agreed, player] = [read(this.#key), currentPlayer()?.id ?? ""];
    return agreed?.player === player ? agreed : { player, revision: 0, steps: "" };
  }

  /** @param {Partial<Agreed>} news */
  #agree(news) {
    write(this.#key, { ...this.#agreed, ...news });
  }

  #saveSoon() {
    if (this.#timer || !this.#isOwed || this.#signal.aborted) return;
    const save = () => this.#inTurn(() => this.#save());
    const ms = this.#notBefore - performance.now();
    if (ms > 0) this.#timer = setTimeout(save, ms);
    else save();
    this.#notBefore = Math.max(
      this.#notBefore,
      performance.now() + (ms > 0 ? 0 : BETWEEN_SAVES_MS),
    );
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#queue = this.#queue.then(work).catch((error) => {
      if (!(error instanceof Problem)) return reportError(error);
      // The game is safe in this browser, so the player need not be told.
      const pause = Math.max(BETWEEN_SAVES_MS, error.retryAfter * 1000);
      this.#notBefore = performance.now() + pause;
      if (error.mayPass) this.#saveSoon();
    });
  }

  async #save(mayRetry = true) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { steps, won, clock } = this.#attempt;
    const [moves, sent, { revision, ...agreed }] = [[...steps], spelled(steps), this.#agreed];
    const isRecent = clock.ms - (moves.at(-1)?.at_ms ?? 0) < FIRST_SAVE_WITHIN_MS;
    if (!this.#isOwed || this.#isUndecided) return;
    if (won || sent === agreed.steps || !(revision || isRecent)) {
      this.#isOwed = false;
      return;
    }
    this.#notBefore = performance.now() + BETWEEN_SAVES_MS;
    try {
      const options = { method: "PUT", body: { moves, revision }, outlivesPage: true };
      const saved = await requestAsPlayer(this.#path, options);
      this.#agree({ revision: saved.revision, steps: sent, sent: undefined });
    } catch (error) {
      if (!hasCode(error, "stale_attempt")) {
        this.#agree({ sent: agreed.sent ?? sent });
        throw error;
      }
      await this.#look(true);
      if (mayRetry) await this.#save(false);
    }
  }

  /** Settle what the server holds against the game here. */
  async #look(hasMoved = false) {
    /** @type {SavedAttempt | null} */
    const saved = await readMine(this.#path).catch((error) => {
      if (hasCode(error, "not_found")) return { moves: [], revision: 0 };
      throw error;
    });
    const [attempt, agreed] = [this.#attempt, this.#agreed];
    if (!saved || saved.revision === agreed.revision) return;
    const steps = standing(saved.moves);
    const [theirs, mine] = [spelled(steps), spelled(attempt.steps)];
    this.#isUndecided = false;
    if (!theirs) {
      // It was won elsewhere. An old copy of it is saved again only once it is played on.
      this.#agree({ revision: saved.revision, steps: hasMoved ? "" : mine });
      return;
    }
    const isOurOwn = theirs === agreed.sent || `${mine} `.startsWith(`${theirs} `);
    if (!isOurOwn) {
      const isTheirStart = `${theirs} `.startsWith(`${mine} `);
      const losesMoves = Boolean(mine) && !attempt.won && !isTheirStart && mine !== agreed.steps;
      const kept = this.#signal.aborted ? null : await this.#choose(steps, losesMoves);
      this.#isUndecided = !kept;
      if (!kept) return;
      if (kept === "theirs") {
        attempt.continueFrom(steps);
        this.#onTakenUp();
      }
    }
    this.#isOwed = true;
    this.#agree({ revision: saved.revision, steps: theirs, sent: undefined });
  }
}
