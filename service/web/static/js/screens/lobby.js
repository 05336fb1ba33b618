/** @import { Daily, GameGuide } from "../api/shapes.js" */
/** @import { Progress } from "./tiles.js" */
import { fetchGames, fetchTodaysDailies, keptDailies, knownGames } from "../api/catalog.js";
import { onOutboxChange } from "../api/outbox.js";
import {
  currentPlayer,
  fetchAttempts,
  fetchMyStats,
  fetchWonDailies,
  refreshPlayer,
} from "../api/player.js";
import { Problem } from "../api/request.js";
import { longDay } from "../days.js";
import { openCalendar } from "../dialogs/calendar.js";
import { openClubs } from "../dialogs/clubs.js";
import { isDialogOpen, onDialogToggle } from "../dialogs/dialog.js";
import { openHelp } from "../dialogs/help.js";
import { openLeaderboard } from "../dialogs/leaderboard.js";
import { openNewGame } from "../dialogs/new-game.js";
import { openProfile } from "../dialogs/profile.js";
import { button, el, fill, icon, playerName } from "../dom.js";
import { dailyRoute } from "../routes.js";
import { messageOf, wait } from "../words.js";
import { unfinishedGames, winNews } from "./loose-ends.js";
import { cardFan, dailyTile, movesMade } from "./tiles.js";

const RECHECK_S = 5;
const REFRESH_S = 60;
/** @type {Progress} */
const NO_PROGRESS = { won: [], stats: [], attempts: [] };

/** @param {AbortSignal} signal */
export async function lobbyScreen(signal) {
  const lobby = new Lobby(signal);
  await lobby.refresh();
  return lobby.element;
}

class Lobby {
  /** @type {GameGuide[]} */
  games = [];
  /** @type {Daily[]} */
  dailies = [];
  /** @type {Progress} */
  progress = NO_PROGRESS;
  #hasGames = false;
  #trouble = "";
  #timer = 0;
  #you = button("you", openProfile);
  #pitch = el("div", { class: "pitch" });
  #today = el("div", { class: "today" });

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
    const logo = el("span", { class: "logo" });
    this.element = el(
      "div",
      { class: "lobby" },
      el("header", {}, el("span", { class: "brand" }, logo, "Winnable"), this.#you),
      el("section", { class: "hero" }, this.#pitch, cardFan(["AS", "JC", "KD", "QH"])),
      this.#today,
    );
    const wake = () => document.hidden || this.refresh();
    document.addEventListener("visibilitychange", wake, { signal });
    addEventListener("online", wake, { signal });
    onOutboxChange(wake, signal);
    let player = currentPlayer()?.id;
    const afterDialog = () => {
      // Signing in brings another player's wins and games.
      if (player !== currentPlayer()?.id) wake();
      player = currentPlayer()?.id;
      this.#draw();
    };
    onDialogToggle(afterDialog, signal);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  async refresh() {
    let pause = RECHECK_S;
    try {
      if (!this.#hasGames) this.games = await fetchGames();
      this.#hasGames = true;
      this.dailies = await fetchTodaysDailies();
      this.#trouble = "";
      await this.#fetchProgress();
      if (this.dailies.length >= this.games.length) {
        pause = Math.max(RECHECK_S, Math.min(REFRESH_S, this.#secondsLeft));
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!this.dailies.length && keptDailies().length) {
        [this.games, this.dailies] = [knownGames(), keptDailies()];
      }
      const comfort = this.dailies.length ? " You can still play: a win is sent later." : "";
      this.#trouble = messageOf(error) + comfort;
      pause = Math.max(RECHECK_S, error.retryAfter);
    }
    clearTimeout(this.#timer);
    if (this.signal.aborted) return;
    this.#timer = setTimeout(() => document.hidden || this.refresh(), pause * 1000);
    this.#draw();
  }

  async #fetchProgress() {
    if (!this.dailies.length) return;
    const { day } = this.dailies[0];
    const [won, stats, attempts] = await Promise.all([
      fetchWonDailies({ day }),
      fetchMyStats(),
      fetchAttempts(),
      refreshPlayer(),
    ]);
    this.progress = { won, stats, attempts };
  }

  get #secondsLeft() {
    return (Date.parse(this.dailies[0]?.closes_at) - Date.now()) / 1000 || 0;
  }

  #draw() {
    if (isDialogOpen() && this.#today.hasChildNodes()) return;
    const player = currentPlayer();
    if (!player) this.progress = NO_PROGRESS;
    fill(this.#you, icon("player"), player ? playerName(player) : "Your name");
    redraw(this.#pitch, this.#pitchParts());
    redraw(this.#today, this.#todayParts());
  }

  #pitchParts() {
    const isWon = (/** @type {Daily} */ { game }) =>
      this.progress.won.some((won) => won.game === game);
    const next = this.dailies.find((daily) => !isWon(daily)) ?? this.dailies[0];
    const route = next && dailyRoute(next.game, next.day);
    const verb = next && movesMade(next, this.progress) ? "Continue" : "Play";
    return [
      el("p", { class: "eyebrow" }, next ? longDay(next.day) : "Daily solitaire"),
      el("h1", {}, "Today’s deal ", el("em", {}, "can be won.")),
      el(
        "p",
        { class: "promise" },
        "A solver has already beaten it, and everyone gets the same cards. How few moves do you need?",
      ),
      next &&
        el(
          "div",
          { class: "actions" },
          el("a", { class: "button primary large", href: route }, `${verb} today’s deal`),
          button("large", () => openHelp(next.game), "How to play"),
        ),
    ];
  }

  #todayParts() {
    const { games, dailies } = this;
    const today = dailies[0]?.day;
    const left = this.#secondsLeft;
    const tiles = games.map((game) =>
      dailyTile(
        game,
        dailies.find((daily) => daily.game === game.name),
        this.progress,
      ),
    );
    return [
      this.#trouble && el("p", { class: "notice", role: "alert" }, this.#trouble),
      ...winNews(() => this.#draw()),
      tiles.length > 0 &&
        el(
          "section",
          {},
          el("h2", {}, "Today’s games", left > 0 && el("small", {}, `New deals in ${wait(left)}`)),
          el("ul", { class: "tiles" }, ...tiles),
        ),
      today &&
        el(
          "nav",
          { class: "more", "aria-label": "More" },
          button("", () => openLeaderboard(games[0].name, today), icon("scores"), "Leaderboards"),
          button(
            "",
            () => openCalendar({ game: games[0].name, today }),
            icon("calendar"),
            "Past deals",
          ),
          button("", () => openNewGame(games[0].name), icon("new"), "New game"),
          button("", openClubs, icon("club"), "Clubs"),
        ),
      unfinishedGames(dailies, this.progress.attempts),
    ];
  }
}

/** The lobby refreshes by itself, so it leaves alone what has not changed, and the focus with it.
 * @param {HTMLElement} element @param {import("../dom.js").Child[]} children */
function redraw(element, children) {
  const fresh = /** @type {HTMLElement} */ (element.cloneNode());
  fill(fresh, ...children);
  if (fresh.isEqualNode(element)) return;
  const controls = () => [...element.querySelectorAll("a, button")];
  const focused = controls().findIndex((control) => control.matches(":focus"));
  element.replaceChildren(...fresh.childNodes);
  /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus({ preventScroll: true });
}
