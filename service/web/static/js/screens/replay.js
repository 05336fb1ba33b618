/** @import { Daily, Win } from "../api/shapes.js" */
/** @import { Child } from "../dom.js" */
/** @import { Action } from "../rules/table.js" */
import { fetchDaily } from "../api/catalog.js";
import { hasCode, Problem, request } from "../api/request.js";
import { Board } from "../board/board.js";
import { isForTable } from "../board/keyboard.js";
import { shortDay } from "../days.js";
import { button, el, fill, icon, iconButton, playerName } from "../dom.js";
import { describe } from "../game/narration.js";
import { layOut, play } from "../rules/table.js";
import { counted, wait } from "../words.js";
import { Chrome } from "./chrome.js";
import { learnGames } from "./deal.js";

const STEP_MS = 750;
const LONG_STEP_MS = 1300;

/** @param {AbortSignal} signal @param {string} game @param {string} day */
export async function solutionScreen(signal, game, day) {
  const [daily] = await Promise.all([fetchDaily(game, day), learnGames()]);
  const { moves } = await request(`/dailies/${game}/${day}/solution`).catch((error) => {
    throw hasCode(error, "still_open") ? stillOpen(daily) : error;
  });
  return replayScreen(daily, "The solver", moves, signal);
}

/** @param {AbortSignal} signal @param {string} id */
export async function winScreen(signal, id) {
  /** @type {Win} */
  const win = await request(`/wins/${id}`);
  const [daily] = await Promise.all([fetchDaily(win.game, win.day), learnGames()]);
  if (!win.moves) throw stillOpen(daily);
  return replayScreen(daily, playerName(win.player), win.moves, signal);
}

/** @param {Daily} daily */
function stillOpen(daily) {
  const left = Math.max(1, (Date.parse(daily.ranked_until) - Date.now()) / 1000);
  return new Problem("still_open", `Replays stay secret until the day closes, in ${wait(left)}.`);
}

/** @param {Daily} daily @param {Child} who @param {Action[]} moves @param {AbortSignal} signal */
function replayScreen(daily, who, moves, signal) {
  signal.throwIfAborted();
  const tables = [layOut(daily.game, daily.layout)];
  for (const move of moves) tables.push(play(tables[tables.length - 1], move));
  let shown = 0;
  let timer = 0;

  const board = new Board(tables[0], false, signal);
  const slider = el("input", { type: "range", max: moves.length, value: 0, "aria-label": "Step" });
  const toggle = button("round primary", () => (timer ? pause() : run()));
  const tools = el(
    "nav",
    { class: "tools transport", "aria-label": "Replay" },
    iconButton("first", "To the start", () => seek(0)),
    iconButton("left", "Step back", () => seek(shown - 1)),
    toggle,
    iconButton("right", "Step forward", () => seek(shown + 1)),
    iconButton("last", "To the end", () => seek(moves.length)),
    slider,
  );
  const chrome = new Chrome(daily, [who, ` · ${shortDay(daily.day)}`], board.element, tools);

  /** @param {number} step */
  function show(step) {
    const move = moves[step - 1];
    if (step !== shown) board.show(tables[step], step === shown + 1 ? move : undefined);
    shown = step;
    slider.value = String(step);
    chrome.showCounts(tables[step]);
    chrome.showTime(move?.at_ms ?? undefined);
    chrome.say(
      move
        ? `${step} of ${moves.length}. ${describe(tables[step - 1], move)}`
        : `A win in ${counted(moves.length, "step")}. Press play, or step with the arrows.`,
    );
  }

  /** @param {number} step */
  function seek(step) {
    pause();
    show(Math.max(0, Math.min(step, moves.length)));
  }

  function run() {
    show(shown < moves.length ? shown + 1 : 0);
    if (shown === moves.length) return pause();
    const cleared = tables[shown].cleared.length > tables[shown - 1]?.cleared.length;
    timer = setTimeout(run, cleared || moves[shown - 1]?.type === "deal" ? LONG_STEP_MS : STEP_MS);
    showToggle();
  }

  function pause() {
    clearTimeout(timer);
    timer = 0;
    showToggle();
  }

  function showToggle() {
    const label = timer ? "Pause" : "Play";
    if (toggle.ariaLabel !== label) fill(toggle, icon(label.toLowerCase()));
    toggle.ariaLabel = label;
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (!isForTable(event) || event.target === slider) return;
    if (event.key === "ArrowLeft") seek(shown - 1);
    if (event.key === "ArrowRight") seek(shown + 1);
  }

  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  addEventListener("keydown", press, { signal });
  signal.addEventListener("abort", pause);
  seek(0);
  return chrome.element;
}
