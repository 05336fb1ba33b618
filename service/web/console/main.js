/** @import { Child } from "../static/js/dom.js" */
import { fetchGames } from "../static/js/api/catalog.js";
import { closeDialogs, fieldForm, Pane } from "../static/js/dialogs/dialog.js";
import { button, el, fill, playerName } from "../static/js/dom.js";
import { redraw, signedIn, signIn, signOut } from "./api.js";
import { calendarPage } from "./calendar.js";
import { figuresPage } from "./figures.js";
import { logPage } from "./log.js";
import { playerPage, playersPage } from "./players.js";
import { queuePage } from "./queue.js";
import { winPage } from "./win.js";

/** @typedef {(query: URLSearchParams, signal: AbortSignal, id: string) => Promise<Child[]>} Page */

/** By the first part of the address. A second page is for an address that goes on to an id.
 * @type {Record<string, { title?: string, pages: Page[] }>} */
const SECTIONS = {
  queue: { title: "Queue", pages: [queuePage] },
  players: { title: "Players", pages: [playersPage, playerPage] },
  calendar: { title: "Calendar", pages: [calendarPage] },
  figures: { title: "Figures", pages: [figuresPage] },
  log: { title: "Log", pages: [logPage] },
  wins: { pages: [queuePage, winPage] },
};

const [bar, main] = [...document.body.children];
const games = fetchGames().catch(() => {});
let showing = new AbortController();

function showPage() {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  closeDialogs();
  const [, asked, id = "", query] = location.hash.match(/^#\/(\w+)(?:\/([\w-]+))?\??(.*)/) ?? [];
  const name = Object.hasOwn(SECTIONS, asked) ? asked : "queue";
  const { title = "Win", pages } = SECTIONS[name];
  const pane = new Pane("sheet");
  drawBar(name);
  fill(main, pane.element);
  document.title = `${signedIn() ? title : "Sign in"} · Winnable staff`;
  pane.load(async () => {
    if (!signedIn()) return signInPage();
    await games;
    return (pages[id ? 1 : 0] ?? pages[0])(new URLSearchParams(query), signal, id);
  });
}

/** @param {string} current */
function drawBar(current) {
  const who = signedIn();
  const links = Object.entries(SECTIONS).map(
    ([name, { title }]) =>
      title && el("a", { href: `#/${name}`, "aria-current": name === current && "page" }, title),
  );
  fill(
    bar,
    el("span", { class: "title" }, el("span", { class: "logo" }), "Winnable staff"),
    who && el("nav", { "aria-label": "Console" }, ...links),
    who && el("span", { class: "who" }, playerName(who), el("small", {}, who.role)),
    who && button("", signOut, "Sign out"),
  );
}

function signInPage() {
  const input = el("input", { type: "password", required: true, autocomplete: "current-password" });
  return [
    el("h1", {}, "Sign in"),
    fieldForm("Your staff key", input, "Sign in", async (key) => {
      await signIn(key);
      redraw();
    }),
    el("p", {}, "Whoever runs the server makes a key with this command:"),
    el("pre", {}, "winnable admin key NAME --role owner"),
    el(
      "p",
      { class: "footnote" },
      "A read key only looks. A support key also acts on players and wins. An owner key also changes the calendar and deletes players.",
    ),
  ];
}

addEventListener("hashchange", showPage);
showPage();
