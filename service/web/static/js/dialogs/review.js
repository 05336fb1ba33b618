/** @import { Review } from "../api/shapes.js" */
/** @import { Attempt } from "../game/attempt.js" */
/** @import { Step, Table } from "../rules/table.js" */
import { request } from "../api/request.js";
import { replayer } from "../board/replayer.js";
import { button, el, fill } from "../dom.js";
import { describe } from "../game/narration.js";
import { untimed } from "../game/steps.js";
import { layOut, play } from "../rules/table.js";
import { counted, localTime } from "../words.js";
import { openDialog, Pane } from "./dialog.js";

export const REVIEW_TITLE = "Where did I go wrong?";

/** @param {Attempt} attempt @param {(moves: number) => void} goBackTo */
export function openReview({ deal, steps: played }, goBackTo) {
  const { game, layout, rankedUntil } = deal;
  if (rankedUntil && Date.parse(rankedUntil) > Date.now()) {
    const why = "The solver sees every card, so it stays out of a deal that still ranks.";
    openDialog(REVIEW_TITLE, el("p", {}, `${why} The review opens at ${localTime(rankedUntil)}.`));
    return;
  }
  const steps = [...played];
  const pane = new Pane("review");
  const dialog = openDialog(REVIEW_TITLE, pane.element);
  pane.load(async () => {
    /** @type {Review} */
    const review = await request("/reviews", { body: { game, layout, moves: untimed(steps) } });
    const last = review.last_winnable;
    if (last === null) {
      const lost = "Nowhere: this deal could not be won, even at the start.";
      return [el("p", {}, review.proven ? lost : "The solver found no win, even from the start.")];
    }
    const table = steps.slice(0, last).reduce(play, layOut(game, layout));
    const goBack = () => {
      dialog.close();
      goBackTo(last);
    };
    const back = last ? `Go back to move ${last}` : "Go back to the start";
    return [
      el("p", { role: "status" }, ...verdict(table, steps[last], review.proven)),
      strip(last, steps.length, review.proven),
      ...winFrom(table, review.line, steps[last], dialog.signal),
      last < steps.length && el("div", { class: "actions" }, button("primary", goBack, back)),
    ];
  });
}

/** @param {Table} table @param {Step | undefined} next @param {boolean} proven */
function verdict(table, next, proven) {
  if (!next) return [el("b", {}, "Nowhere yet."), " This game can still be won."];
  const move = table.moveCount + 1;
  const words = proven ? `Move ${move} lost the game.` : `No win was found after move ${move}.`;
  return [el("b", {}, words), ` ${describe(table, next)}`];
}

/** The game from left to right: the moves that kept it winnable, and those after.
 * @param {number} last @param {number} count @param {boolean} proven */
function strip(last, count, proven) {
  /** @type {[string, number, string][]} */
  const parts = [
    ["winnable", last, "winnable"],
    [proven ? "lost" : "unsure", count - last, proven ? "lost" : "with no win found"],
  ];
  const shown = parts.filter(([, moves]) => moves > 0);
  const bars = shown.map(([look, moves]) => {
    const bar = el("i", { class: look });
    bar.style.flexGrow = String(moves);
    return bar;
  });
  const captions = shown.map(([, moves, words]) =>
    el("span", {}, `${counted(moves, "move")} ${words}`),
  );
  return el(
    "figure",
    { class: "strip" },
    el("div", {}, ...bars),
    el("figcaption", {}, ...captions),
  );
}

/** @param {Table} table @param {Step[]} line @param {Step | undefined} mistake
 * @param {AbortSignal} signal */
function winFrom(table, line, mistake, signal) {
  const caption = el("p", { class: "footnote", "aria-live": "polite" });
  const replay = replayer(table, line, show, signal);

  /** @param {number} step @param {Table[]} tables */
  function show(step, tables) {
    replay.board.light(step ? null : (mistake ?? null));
    const opening = `${mistake ? "Your move is lit. " : ""}Play to see a win from here`;
    fill(
      caption,
      step
        ? `${step} of ${line.length}. ${describe(tables[step - 1], line[step - 1])}`
        : `${opening}, in ${counted(line.length, "move")}.`,
    );
  }

  replay.seek(0);
  return [el("div", { class: "inset" }, replay.board.element, replay.tools), caption];
}
