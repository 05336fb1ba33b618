import { fetchGames, knownGames } from "../api/catalog.js";
import { el } from "../dom.js";
import { GAMES } from "../rules/games.js";
import { gamePicker, openDialog, Pane } from "./dialog.js";

/** @type {[string[], string][]} */
const KEYS = [
  [["Arrows"], "Choose a card"],
  [["Enter"], "Pick it up, and put it down"],
  [["Space"], "Send it to its best spot"],
  [["Esc"], "Put it back"],
  [["D", "U", "H"], "Deal, undo, hint"],
];

/** @param {string} game */
export function openHelp(game) {
  const pane = new Pane("help");
  const show = (/** @type {string} */ name) => pane.load(() => guideTo(name));
  openDialog("How to play", gamePicker(game, show), pane.element);
  show(game);
}

/** @param {string} game */
async function guideTo(game) {
  const games = await fetchGames().catch(knownGames);
  const guide = games.find(({ name }) => name === game);
  const items = (/** @type {string[]} */ lines) => lines.map((line) => el("li", {}, line));
  const controls = [
    "Drag a card, and all that moves with it comes along.",
    GAMES[game].tapSends
      ? "Tap a card to send it to its best spot."
      : "Tap a card, then its target. A double tap sends it where it fits.",
    ...(GAMES[game].dealSize ? ["Tap the stock to deal."] : []),
    "Par is the number of moves in the solver’s win. The dots show how hard it had to search.",
  ];
  const keys = KEYS.flatMap(([names, effect]) => [
    el("dt", {}, ...names.map((name) => el("kbd", {}, name))),
    el("dd", {}, effect),
  ]);
  return [
    guide && el("ol", {}, ...items(guide.how_to_play)),
    guide && el("h3", {}, "Tips"),
    guide && el("ul", {}, ...items(guide.tips)),
    el("h3", {}, "At this table"),
    el("ul", {}, ...items(controls)),
    el("dl", { class: "keys" }, ...keys),
  ];
}
