/** @import { Table } from "../static/js/rules/table.js" */
/** @import { WinRecord } from "./shapes.js" */
import { fetchDeal, titleOf } from "../static/js/api/catalog.js";
import { replayer } from "../static/js/board/replayer.js";
import { longDay } from "../static/js/days.js";
import { el, figures, fill } from "../static/js/dom.js";
import { describe } from "../static/js/game/narration.js";
import { layOut } from "../static/js/rules/table.js";
import { clockTime, counted, number } from "../static/js/words.js";
import { voidAllButton, winButtons } from "./actions.js";
import { staff } from "./api.js";
import { playerLink, section, when } from "./parts.js";
import { plot } from "./plot.js";
import { FLAGS, flagTag, statusTags } from "./win-rows.js";

/** @param {URLSearchParams} _query @param {AbortSignal} signal @param {string} id */
export async function winPage(_query, signal, id) {
  /** @type {WinRecord} */
  const win = await staff(`/wins/${id}`);
  const { layout } = await fetchDeal(win.game, win.seed);
  const caption = el("p", { class: "footnote", "aria-live": "polite" });
  const replay = replayer(layOut(win.game, layout), win.moves, say, signal);
  replay.seek(0);

  /** @param {number} step @param {Table[]} tables */
  function say(step, tables) {
    const move = win.moves[step - 1];
    const words =
      move && `${step}, at ${clockTime(move.at_ms ?? 0)}. ${describe(tables[step - 1], move)}`;
    fill(caption, words ?? "Press play, or drag the slider.");
  }

  const times = win.moves.map((move) => move.at_ms ?? 0);
  const gaps = times.map((time, index) => (time - (times[index - 1] ?? 0)) / 1000);
  return [
    el(
      "header",
      {},
      el("h1", {}, playerLink(win.player), `’s win of ${titleOf(win.game)}`),
      el("div", { class: "actions" }, ...winButtons(win), voidAllButton(win)),
    ),
    figures("facts", [
      ["Daily", longDay(win.day)],
      ["Status", statusTags(win)],
      ["Score", number(win.score)],
      ["Moves", `${number(win.move_count)} (par ${number(win.par)})`],
      ["Time", clockTime(win.time_ms)],
      ["Sent", when(win.submitted_at)],
    ]),
    el(
      "div",
      { class: "side-by-side" },
      section("Replay", el("div", { class: "inset" }, replay.board.element, replay.tools), caption),
      el(
        "div",
        { class: "stack" },
        section("Flags", ...flagsOf(win)),
        section(
          "Seconds before each move",
          plot({
            labels: gaps.map((_, index) => `Move ${index + 1}`),
            series: [{ name: "Seconds", values: gaps }],
            bars: true,
          }),
        ),
      ),
    ),
  ];
}

/** @param {WinRecord} win */
function flagsOf({ flags, reports, copied_from: first }) {
  if (!flags.length) return [el("p", { class: "footnote" }, "This win has no flag.")];
  const original =
    first &&
    el(
      "span",
      {},
      " See ",
      el("a", { href: `#/wins/${first.id}` }, "the win that was copied"),
      ", by ",
      playerLink(first.player),
      `, sent ${when(first.submitted_at)} with a time of ${clockTime(first.time_ms)}.`,
    );
  const items = flags.map((flag) =>
    el(
      "li",
      {},
      flagTag(flag),
      ` ${FLAGS[flag] ?? ""}`,
      flag === "copied" && original,
      flag === "reported" && ` Waiting: ${counted(reports, "report")}.`,
    ),
  );
  return [
    el("ul", { class: "flags" }, ...items),
    el("p", { class: "footnote" }, "A flag is a reason to look. None of them proves cheating."),
  ];
}
