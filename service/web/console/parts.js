// What several pages are built from.

/** @import { Child } from "../static/js/dom.js" */
import { knownGames } from "../static/js/api/catalog.js";
import { button, el, fill, playerName } from "../static/js/dom.js";
import { messageOf } from "../static/js/words.js";
import { staff } from "./api.js";

const PAGE_SIZE = 20;

/** By the reader's own clock. @param {string} instant */
export const when = (instant) =>
  new Date(instant).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {{ id: string, name: string }} player */
export const playerLink = (player) =>
  el("a", { href: `#/players/${player.id}` }, playerName(player));

/** @param {string} words @param {string} [look] @param {string} [title] */
export const tag = (words, look = "", title) =>
  el("span", { class: `tag ${look}`, title: title ?? null }, words);

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => el("section", {}, el("h2", {}, title), ...children);

/** Go to the same page with other filters.
 * @param {URLSearchParams} query @param {Record<string, string>} changes */
export function refilter(query, changes) {
  const changed = new URLSearchParams({ ...Object.fromEntries(query), ...changes });
  location.hash = `${location.hash.split("?")[0] || "#/queue"}?${changed}`;
}

/** @param {URLSearchParams} query @param {string} name @param {string} label
 * @param {[string, string][]} choices each value with its words, the usual one first */
export function filter(query, name, label, choices) {
  const options = choices.map(([value, words]) =>
    el("option", { value, selected: value === query.get(name) }, words),
  );
  const select = el("select", { "aria-label": label }, ...options);
  select.addEventListener("change", () => refilter(query, { [name]: select.value }));
  return select;
}

/** @returns {[string, string][]} */
export const gameChoices = () => knownGames().map(({ name, title }) => [name, title]);

/** On a phone each row becomes a card, and its cells show these headings themselves.
 * @param {string[]} headings @param {Child[][]} rows */
export function grid(headings, rows) {
  const head = el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)));
  const body = el("tbody", {}, ...rows.map((cells) => gridRow(headings, cells)));
  return el("table", { class: "grid" }, el("thead", {}, head), body);
}

/** @param {string[]} headings @param {Child[]} cells */
const gridRow = (headings, cells) =>
  el("tr", {}, ...cells.map((cell, index) => el("td", { "data-label": headings[index] }, cell)));

/** A list of the staff API, a page at a time.
 * @template Item
 * @param {string} path @param {Record<string, string | number>} filters
 * @param {{ headings: string[], cells: (item: Item) => Child[] }} look
 * @param {string} none what to say if there is nothing */
export async function listing(path, filters, { headings, cells }, none) {
  const query = { limit: PAGE_SIZE, ...filters };
  let page = await staff(path, { query });
  if (!page.items.length) return el("p", { class: "footnote" }, none);
  const table = grid(headings, page.items.map(cells));
  const trouble = el("p", { class: "notice", role: "alert" });
  const more = button("", showMore, "Show more");
  more.hidden = !page.next;

  async function showMore() {
    if (more.ariaDisabled) return;
    more.ariaDisabled = "true";
    fill(trouble);
    try {
      page = await staff(path, { query: { ...query, cursor: page.next } });
      for (const item of page.items) table.tBodies[0].append(gridRow(headings, cells(item)));
      more.hidden = !page.next;
    } catch (error) {
      fill(trouble, messageOf(error));
    }
    more.ariaDisabled = null;
  }

  return el("div", { class: "listing" }, table, trouble, more);
}
