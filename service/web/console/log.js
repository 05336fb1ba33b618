/** @import { LogEntry } from "./shapes.js" */
import { el } from "../static/js/dom.js";
import { listing, when } from "./parts.js";

export const LOG_ROWS = {
  headings: ["When", "Who", "Action", "About", "Change", "Reason"],
  /** @param {LogEntry} entry */
  cells: (entry) => [
    when(entry.at),
    el("bdi", {}, entry.actor),
    entry.action.replaceAll("_", " "),
    el(
      "span",
      { class: "tags" },
      entry.player_id && el("a", { href: `#/players/${entry.player_id}` }, "player"),
      entry.win_id && el("a", { href: `#/wins/${entry.win_id}` }, "win"),
    ),
    changes(entry),
    el("bdi", { class: "reason" }, entry.reason),
  ],
};

export async function logPage() {
  return [el("h1", {}, "Log"), await listing("/log", { limit: 50 }, LOG_ROWS, "Nothing yet.")];
}

/** @param {LogEntry} entry */
function changes({ before, after }) {
  const value = (/** @type {unknown} */ text) => el("bdi", {}, String(text));
  const lines = Object.keys({ ...before, ...after }).map((name) => {
    const [was, now] = [before?.[name], after?.[name]];
    const changed = was !== undefined && now !== undefined && was !== now;
    const values = changed ? [value(was), " → ", value(now)] : [value(now ?? was)];
    return el("div", {}, `${name.replaceAll("_", " ")}: `, ...values);
  });
  return el("div", {}, ...lines);
}
