/** @import { Leaderboard } from "../api/shapes.js" */
import { fetchToday } from "../api/catalog.js";
import { currentPlayer } from "../api/player.js";
import { hasCode, request } from "../api/request.js";
import { addDays, addMonths, longMonth, monthOf, shortDay, weekdayOf, weekOf } from "../days.js";
import { button, el } from "../dom.js";
import { solutionRoute } from "../routes.js";
import { counted } from "../words.js";
import { gamePicker, openDialog, Pane, stepper } from "./dialog.js";
import { standingsTable } from "./standings.js";
import { reopenOnBack } from "./way-back.js";

const PAGE_SIZE = 10;

/**
 * @typedef {object} Span
 * @property {string} name
 * @property {(day: string) => string} period as the API writes the one that holds the day
 * @property {(day: string) => string} title
 * @property {(day: string, count: number) => string} [step]
 */

/** @type {Span[]} */
const SPANS = [
  { name: "Day", period: (day) => day, title: shortDay, step: addDays },
  {
    name: "Week",
    period: weekOf,
    title: (day) => `Week of ${shortDay(addDays(day, -weekdayOf(day)))}`,
    step: (day, count) => addDays(day, 7 * count),
  },
  { name: "Month", period: monthOf, title: longMonth, step: addMonths },
  { name: "All time", period: () => "all-time", title: () => "" },
];

/** @param {string} game @param {string} day */
export const openLeaderboard = (game, day) =>
  showLeaderboard({ game, span: SPANS[0].name, day, where: {} });

/** @param {{ game: string, span: string, day: string, where: Record<string, string> }} view */
export function showLeaderboard(view) {
  let span = SPANS.find(({ name }) => name === view.span) ?? SPANS[0];
  let { day } = view;
  let today = "";
  // Steps count from the day at which the span was chosen, so that back and forth ends on it.
  let start = day;
  let steps = 0;
  let shownWhere = view.where;
  const pane = new Pane("leaderboard");
  const picker = gamePicker(view.game, () => show());
  const periods = stepper("period", (direction) => {
    steps += direction;
    const stepped = steps && span.step ? span.step(start, steps) : start;
    day = today && stepped > today ? today : stepped;
    show();
  });
  const tabs = SPANS.map((choice) =>
    button(
      "",
      () => {
        span = choice;
        start = day;
        steps = 0;
        show();
      },
      choice.name,
    ),
  );
  const spans = el("div", { class: "tabs", role: "group", "aria-label": "Period" }, ...tabs);
  const dialog = openDialog("Leaderboard", picker, spans, periods.element, pane.element);
  reopenOnBack(dialog, () => ({
    dialog: "leaderboard",
    view: { game: picker.value, span: span.name, day, where: shownWhere },
  }));
  show(view.where);

  /** @param {Record<string, string>} where a cursor, or a player to centre on */
  function show(where = {}) {
    shownWhere = where;
    for (const [index, tab] of tabs.entries()) tab.ariaPressed = String(SPANS[index] === span);
    periods.element.hidden = !span.step;
    showPeriod();
    const path = `/leaderboards/${picker.value}/${span.period(day)}`;
    pane.load(async () => {
      today ||= await fetchToday();
      showPeriod();
      return page(path, where);
    });
  }

  function showPeriod() {
    periods.show(span.title(day), !today || span.period(day) >= span.period(today));
  }

  /** @param {string} path @param {Record<string, string>} where
   * @returns {Promise<import("../dom.js").Child[]>} */
  async function page(path, where) {
    try {
      return listing(await request(path, { query: { ...where, limit: PAGE_SIZE } }));
    } catch (error) {
      if (hasCode(error, "no_daily")) return [el("p", { class: "empty" }, "That day had no deal.")];
      if (!hasCode(error, "not_ranked")) throw error;
      const absent = el("p", { class: "notice", role: "alert" }, "You are not on this board yet.");
      return [absent, ...(await page(path, {}))];
    }
  }

  /** @param {Leaderboard} board */
  function listing({ items, previous, next, final, player_count }) {
    const isClosedDay = final && span === SPANS[0];
    const href = solutionRoute(picker.value, day);
    const solver = isClosedDay && el("a", { class: "button", href }, "Watch the solver");
    if (!items.length) {
      const words = final ? "Nobody ranked here." : "No wins yet. First place is open.";
      return [el("div", { class: "empty" }, el("p", {}, words), solver)];
    }
    const me = currentPlayer()?.id;
    const isAway = me && (previous || next) && !items.some(({ player }) => player.id === me);
    const summary = [
      player_count && counted(player_count, "player"),
      final ? "final" : "still open",
    ];
    return [
      standingsTable(items, isClosedDay),
      el("p", { class: "footnote" }, summary.filter(Boolean).join(" · ")),
      el(
        "div",
        { class: "actions" },
        previous && button("", () => show({ cursor: previous }), "Higher"),
        next && button("", () => show({ cursor: next }), "Lower"),
        isAway && button("", () => show({ around: me }), "Find me"),
        solver,
      ),
    ];
  }
}
