/** @import { Child } from "../static/js/dom.js" */
/** @import { FlaggedWin } from "./shapes.js" */
import { titleOf } from "../static/js/api/catalog.js";
import { shortDay } from "../static/js/days.js";
import { el } from "../static/js/dom.js";
import { clockTime, number } from "../static/js/words.js";
import { playerLink, tag } from "./parts.js";

/** @type {Record<string, string>} */
export const FLAGS = {
  too_fast: "It was faster than the minimum pace.",
  burst: "Over half of its moves came all but at once.",
  even_pace: "Nine in ten of its moves came at the same beat.",
  clock_ahead: "Its clock ran longer than the time that had passed.",
  unwitnessed: "No game was saved before it, as with offline play or another client.",
  copied: "Another player had sent the same moves.",
  under_par: "It took no more moves than the solver did.",
  hinted: "The player’s client says that hints were taken.",
  reported: "A player reported it.",
};

/** @param {string} flag */
export const flagTag = (flag) => tag(flag.replace("_", " "), "flag", FLAGS[flag]);

/** @param {FlaggedWin} win */
export const statusTags = ({ status, banned }) =>
  el("span", { class: "tags" }, tag(status, status), banned && tag("banned", "void"));

/** @param {(win: FlaggedWin) => Child[]} buttons */
export const winRows = (buttons) => ({
  headings: ["Player", "Daily", "Status", "Score", "Moves", "Time", "Flags", "Actions"],
  /** @param {FlaggedWin} win */
  cells: (win) => [
    playerLink(win.player),
    el("span", {}, titleOf(win.game), el("small", {}, shortDay(win.day))),
    statusTags(win),
    number(win.score),
    number(win.move_count),
    clockTime(win.time_ms),
    el("span", { class: "tags" }, ...win.flags.map(flagTag)),
    el(
      "span",
      { class: "actions" },
      el("a", { class: "button", href: `#/wins/${win.id}` }, "Watch"),
      ...buttons(win),
    ),
  ],
});
