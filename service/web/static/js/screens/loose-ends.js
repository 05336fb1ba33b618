/** @import { UnsentWin } from "../api/outbox.js" */
/** @import { AttemptSummary, Daily, Receipt } from "../api/shapes.js" */
import { titleOf } from "../api/catalog.js";
import { discard, markSeen, post, unseenReceipts, unsentWins } from "../api/outbox.js";
import { shortDay } from "../days.js";
import { confirmed } from "../dialogs/dialog.js";
import { button, el } from "../dom.js";
import { savedGames } from "../game/saves.js";
import { deadlineOf, rankWords, whyUnranked } from "../game/win-words.js";
import { dealRoute } from "../routes.js";
import { counted } from "../words.js";

/** The lobby's lists of unsent wins, and of what became of those that were sent out of sight.
 * @param {() => void} redraw */
export function winNews(redraw) {
  return [
    section("Wins waiting to be sent", unsentWins().map(unsentRow)),
    section(
      "Wins that were sent",
      unseenReceipts().map((each) => receiptRow(each, redraw)),
    ),
  ];
}

/** The games in progress that have no tile, on this device or another.
 * @param {Daily[]} dailies @param {AttemptSummary[]} attempts */
export function unfinishedGames(dailies, attempts) {
  const saves = savedGames().filter(({ steps }) => steps.length);
  const games = [
    ...attempts.map((attempt) => ({ ...attempt, seed: "" })),
    ...saves.map(({ deal, steps, won }) => ({ ...deal, move_count: won ? 0 : steps.length })),
  ];
  // A game that is saved here comes later, and so stands for its deal.
  const byRoute = new Map(games.map((each) => [dealRoute(each), each]));
  for (const daily of dailies) byRoute.delete(dealRoute(daily));
  const unfinished = [...byRoute.values()].filter(({ move_count }) => move_count);
  return section("Unfinished games", unfinished.map(unfinishedRow));
}

/** @param {string} title @param {HTMLElement[]} rows */
const section = (title, rows) =>
  rows.length > 0 && el("section", {}, el("h2", {}, title), el("ul", { class: "rows" }, ...rows));

/** @param {string} game @param {string} note */
const label = (game, note) => el("span", {}, el("b", {}, titleOf(game)), el("small", {}, note));

/** @param {{ game: string, day: string | null, seed: string, move_count: number }} deal */
function unfinishedRow(deal) {
  const note = `${deal.day ? shortDay(deal.day) : "New game"} · ${counted(deal.move_count, "move")}`;
  const state = el("span", { class: "state" }, "Continue");
  return el(
    "li",
    {},
    el("a", { class: "row", href: dealRoute(deal) }, label(deal.game, note), state),
  );
}

/** @param {UnsentWin} win */
function unsentRow(win) {
  const drop = async () => {
    if (await confirmed("Discard this win?", "It cannot be sent afterwards.", "Discard")) {
      discard(win.id);
    }
  };
  return el(
    "li",
    { class: "row" },
    label(win.game, `${shortDay(win.day)} · ${win.trouble ?? "Sending…"} ${deadlineOf(win)}`),
    win.refused && button("", () => post(win), "Send again"),
    win.refused && button("", drop, "Discard"),
  );
}

/** @param {{ id: string, receipt: Receipt }} unseen @param {() => void} redraw */
function receiptRow({ id, receipt }, redraw) {
  const { game, day, status, rank, player_count } = receipt;
  const ranked = `${rankWords(rank, player_count) || "Ranked"} when it arrived.`;
  const dismiss = () => {
    markSeen(id);
    redraw();
  };
  return el(
    "li",
    { class: "row" },
    label(game, `${shortDay(day)} · ${status === "ranked" ? ranked : whyUnranked(status)}`),
    button("", dismiss, "Dismiss"),
  );
}
