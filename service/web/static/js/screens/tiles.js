/** @import { Daily, GameGuide, GameStats, WonDaily } from "../api/shapes.js" */
import { faceImage } from "../art/faces.js";
import { difficultyDots, el, icon } from "../dom.js";
import { savedDaily } from "../game/saves.js";
import { dailyRoute } from "../routes.js";
import { parseCard } from "../rules/cards.js";
import { counted, number } from "../words.js";

/** @typedef {{ won: WonDaily[], stats: GameStats[] }} Progress */

/** @type {Record<string, { cards: string[], note: string }>} */
const COVERS = {
  "spider-1": { cards: ["KS", "QS", "JS"], note: "The place to start" },
  "spider-2": { cards: ["9S", "8H", "7S"], note: "A fair fight" },
  "spider-4": { cards: ["5C", "4D", "3S", "2H"], note: "The long game" },
  scorpion: { cards: ["JH", "4C", "KH"], note: "Every move counts" },
  wasp: { cards: ["AC", "6D", "QD"], note: "Scorpion, but kinder" },
};

/** @param {string[]} codes */
export function cardFan(codes) {
  const cards = codes.map((code, index) => {
    const card = el("img", { src: faceImage(parseCard(code), false), alt: "", draggable: "false" });
    card.style.setProperty("--place", String(index - (codes.length - 1) / 2));
    return card;
  });
  return el("div", { class: "fan" }, ...cards);
}

/** @param {GameGuide} game @param {Daily | undefined} daily @param {Progress} progress */
export function dailyTile({ name, title }, daily, { won, stats }) {
  const { cards, note } = COVERS[name];
  const streak = stats.find(({ game }) => game === name)?.streak ?? 0;
  const about = el(
    "div",
    { class: "about" },
    el("h3", {}, title),
    el("p", {}, streak > 1 ? `${streak}-day streak` : note),
    daily && el("p", { class: "par" }, `Par ${daily.par}`, difficultyDots(daily.difficulty)),
  );
  if (!daily) {
    const waiting = el("span", { class: "state waiting" }, "Solving…");
    return el("li", {}, el("div", { class: "tile" }, cardFan(cards), about, waiting));
  }
  const href = dailyRoute(name, daily.day);
  const state = stateOf(
    daily,
    won.find(({ game }) => game === name),
  );
  return el("li", {}, el("a", { class: "tile", href }, cardFan(cards), about, state));
}

/** @param {Daily} daily @param {WonDaily | undefined} won */
function stateOf(daily, won) {
  const save = savedDaily(daily);
  if (save?.steps.length && !save.won) {
    return el("span", { class: "state", title: counted(save.steps.length, "move") }, "Continue");
  }
  if (!won && !save?.won && !save?.earlierResult) return el("span", { class: "state" }, "Play");
  const words = won?.rank ? `Rank ${number(won.rank)}` : "Won";
  return el("span", { class: "state done" }, icon("check"), words);
}
