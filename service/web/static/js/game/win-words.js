// What to tell the player about a win on its way to the service, and once it is there.

/** @import { UnsentWin } from "../api/outbox.js" */
import { dailyRoute } from "../routes.js";
import { localTime, number } from "../words.js";
import { savedGame } from "./saves.js";

/** @type {Record<string, string | undefined>} */
const UNRANKED = {
  held: "This win is held for review. It joins the leaderboard once it is approved.",
  late: "This day had closed, so the win is on your calendar but not on the leaderboard.",
  void: "This win was struck from the record, and does not count.",
};

/** @param {string} status */
export const whyUnranked = (status) => UNRANKED[status] ?? "Your win is recorded.";

/** @param {number | null} rank @param {number | null} players */
export function rankWords(rank, players) {
  if (!rank) return "";
  return `Rank ${number(rank)}${players ? ` of ${number(players)}` : ""}`;
}

/** @param {UnsentWin} win */
export function deadlineOf(win) {
  // Older queued wins carry no deadline, but their saved game does.
  const until = win.rankedUntil ?? savedGame(dailyRoute(win.game, win.day))?.deal.rankedUntil;
  if (!until) return "";
  return Date.parse(until) > Date.now()
    ? `To rank, it must arrive by ${localTime(until)}, and it is sent only while this page is open.`
    : "Its day has closed, so it will be on your calendar but not on the leaderboard.";
}
