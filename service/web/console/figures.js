/** @import { DayFigures } from "./shapes.js" */
import { fetchToday } from "../static/js/api/catalog.js";
import { listAll } from "../static/js/api/request.js";
import { addDays, shortDay } from "../static/js/days.js";
import { el } from "../static/js/dom.js";
import { number } from "../static/js/words.js";
import { staff } from "./api.js";
import { filter, gameChoices, grid, section } from "./parts.js";
import { plot } from "./plot.js";

const SPANS = ["30", "7", "90"];

/** @param {URLSearchParams} query */
export async function figuresPage(query) {
  const game = query.get("game");
  const span = Number(SPANS.find((days) => days === query.get("days")) ?? SPANS[0]);
  const from = addDays(await fetchToday(), 1 - span);
  /** @type {DayFigures[]} */
  const days = await listAll("/figures", { from, ...(game && { game }) }, staff);
  const labels = days.map(({ day }) => shortDay(day));
  const counts = (/** @type {"started" | "won" | "new_players"} */ key) =>
    days.map((day) => day[key]);
  const shares = (/** @type {(day: DayFigures) => [number | null, number]} */ of) =>
    days
      .map(of)
      .map(([part, whole]) => (part === null || !whole ? null : Math.round((100 * part) / whole)));
  const players = [
    { name: "Started", values: counts("started") },
    { name: "Won", values: counts("won") },
  ];
  const back = [
    { name: "The next day", values: shares((day) => [day.back_next_day, day.new_players]) },
    { name: "A week later", values: shares((day) => [day.back_next_week, day.new_players]) },
  ];
  const winning = [{ name: "Won", values: shares((day) => [day.won, day.started]) }];
  const rows = days
    .toReversed()
    .map(({ day, started, won, new_players, ...later }) => [
      shortDay(day),
      ...[started, won, new_players, later.back_next_day, later.back_next_week].map((count) =>
        count === null ? "–" : number(count),
      ),
    ]);
  return [
    el(
      "header",
      {},
      el("h1", {}, "Figures"),
      filter(query, "game", "Game", [["", "All games"], ...gameChoices()]),
      filter(
        query,
        "days",
        "Period",
        SPANS.map((days) => [days, `${days} days`]),
      ),
    ),
    el(
      "div",
      { class: "side-by-side" },
      section("Players of each daily", plot({ labels, series: players })),
      section("Of those who started, the winners", plot({ labels, series: winning, unit: "%" })),
      section(
        "New players",
        plot({ labels, series: [{ name: "New", values: counts("new_players") }], bars: true }),
      ),
      section("New players who came back", plot({ labels, series: back, unit: "%" })),
    ),
    el(
      "p",
      { class: "footnote" },
      "A busy day’s counts are redone every few minutes at first, and later less often.",
    ),
    el(
      "details",
      {},
      el("summary", {}, "As a table"),
      grid(["Day", "Started", "Won", "New", "Back next day", "Back next week"], rows),
    ),
  ];
}
