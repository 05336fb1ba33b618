/** @import { CalendarDay } from "./shapes.js" */
import { fetchToday, titleOf } from "../static/js/api/catalog.js";
import { listAll, Problem } from "../static/js/api/request.js";
import { addDays, addMonths, longDay, longMonth, monthOf, weekdayOf } from "../static/js/days.js";
import { isDialogOpen, openDialog, stepper } from "../static/js/dialogs/dialog.js";
import { button, el, fill } from "../static/js/dom.js";
import { labelled, openChange } from "./actions.js";
import { may, staff } from "./api.js";
import { filter, gameChoices, refilter } from "./parts.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const LEVELS = ["1, the easiest", "2", "3", "4", "5, the hardest"];
const RECHECK_MS = 2000;

/** @param {URLSearchParams} query @param {AbortSignal} signal */
export async function calendarPage(query, signal) {
  const today = await fetchToday();
  const month = query.get("month")?.match(/^\d{4}-\d\d$/)?.[0] ?? monthOf(today);
  const game = query.get("game") || gameChoices()[0][0];
  const first = `${month}-01`;
  const months = stepper("month", (by) =>
    refilter(query, { month: monthOf(addMonths(first, by)) }),
  );
  months.show(longMonth(first), false);
  const days = el("div", { class: "days" });
  const problems = el("div", { class: "stack" });

  async function draw() {
    /** @type {CalendarDay[]} */
    const all = await listAll("/calendar", { month }, staff);
    const cells = [];
    for (let day = first; monthOf(day) === month; day = addDays(day, 1)) {
      cells.push(
        dayCell(
          game,
          day,
          today,
          all.find((each) => each.day === day && each.game === game),
        ),
      );
    }
    const blanks = Array.from({ length: weekdayOf(first) }, () => el("span"));
    fill(
      days,
      ...WEEKDAYS.map((name) => el("small", { "aria-hidden": true }, name)),
      ...blanks,
      ...cells,
    );
    const failed = all.filter(({ problem }) => problem);
    fill(
      problems,
      ...failed.map((each) => el("p", { class: "notice" }, `${nameOf(each)}: ${each.problem}`)),
    );
    if (all.some(({ pending }) => pending)) setTimeout(recheck, RECHECK_MS);
  }

  function recheck() {
    if (signal.aborted) return;
    if (isDialogOpen()) setTimeout(recheck, RECHECK_MS);
    else draw().catch((error) => error instanceof Problem && setTimeout(recheck, RECHECK_MS));
  }

  await draw();
  return [
    el("header", {}, el("h1", {}, "Calendar"), filter(query, "game", "Game", gameChoices())),
    months.element,
    problems,
    days,
    el(
      "p",
      { class: "footnote" },
      "Each day shows its level, from 1 to 5, and its par. An owner can change a day until 30 seconds before it opens. A star marks one that staff chose.",
    ),
  ];
}

/** @param {{ game: string, day: string }} daily */
const nameOf = ({ game, day }) => `${titleOf(game)}, ${longDay(day)}`;

/** @param {string} game @param {string} day @param {string} today
 * @param {CalendarDay | undefined} known */
function dayCell(game, day, today, known) {
  const { difficulty, par, pending, problem, chosen } = known ?? {};
  const canChange = known?.can_change ?? day > today;
  const deal = difficulty ? `Level ${difficulty}, par ${par}.` : "It has no deal yet.";
  const state = [deal, pending && "A change is pending.", problem, known?.warning]
    .filter(Boolean)
    .join(" ");
  const open = () => {
    if (canChange && may("owner")) return openDayChange(game, day, state);
    const why = canChange ? "Only an owner can change it." : "It can no longer change.";
    openDialog(nameOf({ game, day }), el("p", {}, `${state} ${why}`));
  };
  const note = problem ? "failed" : pending ? "pending" : par ? `par ${par}` : "";
  const cell = button(
    `date ${canChange ? "" : "fixed"} ${problem ? "failed" : ""}`,
    open,
    el("small", {}, `${Number(day.slice(-2))}${chosen ? " ★" : ""}`),
    el("b", { "data-level": difficulty ?? null }, String(difficulty ?? "–")),
    el("small", {}, note),
  );
  cell.title = `${longDay(day)}. ${state}`;
  if (day === today) cell.ariaCurrent = "date";
  return cell;
}

/** @param {string} game @param {string} day @param {string} state */
function openDayChange(game, day, state) {
  const levels = LEVELS.map((words, index) => el("option", { value: index + 1 }, `Level ${words}`));
  const choice = el(
    "select",
    { name: "difficulty" },
    ...levels,
    el("option", { value: "" }, "A seed that I choose"),
  );
  const seed = el("input", { name: "seed", required: true, disabled: true, autocomplete: "off" });
  const warning =
    "A seed such as “christmas” can be guessed, and its deal solved before the day opens. Add some random letters. It is never shown again.";
  const seedField = el(
    "div",
    { class: "stack", hidden: true },
    labelled("Seed", seed),
    el("p", { class: "notice" }, warning),
  );
  choice.addEventListener("change", () => {
    seed.disabled = Boolean(choice.value);
    seedField.hidden = seed.disabled;
  });
  const change = {
    verb: "Change the deal",
    effect: `${state} The day keeps its deal until the solver has won the new one.`,
    fields: () => [labelled("The new deal", choice), seedField],
    send: (/** @type {Record<string, string>} */ { difficulty, ...fields }) =>
      staff(`/calendar/${game}/${day}`, {
        method: "PUT",
        body: { ...fields, ...(difficulty && { difficulty: Number(difficulty) }) },
      }),
  };
  openChange(change, nameOf({ game, day }));
}
