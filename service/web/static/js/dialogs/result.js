/** @import { UnsentWin } from "../api/outbox.js" */
/** @import { DayStats, GameStats, Leaderboard, Receipt } from "../api/shapes.js" */
/** @import { Deal, Result } from "../game/saves.js" */
import { markSeen, onOutboxChange, post, receiptOf, unsentWin } from "../api/outbox.js";
import { fetchMyStats } from "../api/player.js";
import { request } from "../api/request.js";
import { button, el, figures, fill } from "../dom.js";
import { deadlineOf, rankWords, whyUnranked } from "../game/win-words.js";
import { LOBBY } from "../routes.js";
import { isStorageFailing } from "../storage.js";
import { againstPar, clockTime, number } from "../words.js";
import { openDialog, Pane } from "./dialog.js";
import { histogram } from "./histogram.js";
import { nameForm } from "./profile.js";
import { shareBox } from "./share.js";
import { standingsTable } from "./standings.js";

const NEIGHBOURHOOD = 5;

/** @param {Deal} deal @param {Result} counted the table's own figures, until the service answers
 * @param {() => void} playAgain */
export function openResult(deal, counted, playAgain) {
  const { id } = counted;
  const headline = el("div", { class: "headline" });
  const status = el("div", { class: "verdict", role: "status" });
  const pane = new Pane("result");
  const naming = el("div");
  const sharing = el("div", { class: "share" });
  const dialog = openDialog("You won", headline, status, pane.element, naming, sharing);
  const again = () => {
    dialog.close();
    playAgain();
  };
  const sent = new AbortController();
  onOutboxChange(show, AbortSignal.any([dialog.signal, sent.signal]));
  show();

  function show() {
    const receipt = receiptOf(id);
    const unsent = receipt ? null : unsentWin(id);
    showFigures(receipt, 0, "");
    fill(status, ...(unsent ? sendingNews(unsent) : []));
    if (!receipt) return;
    sent.abort();
    markSeen(id);
    const showPlace = () => pane.load(() => place(receipt));
    fill(naming, nameForm(showPlace));
    showPlace();
  }

  /** @param {Receipt | null} receipt @param {number} streak @param {string} rank */
  function showFigures(receipt, streak, rank) {
    const result = receipt ?? counted;
    /** @type {[string, string][]} */
    const pairs = [
      ["Score", number(result.score)],
      ["Moves", number(result.move_count)],
      ["Time", clockTime(result.time_ms)],
    ];
    if (receipt) pairs.push(["Streak", streak ? number(streak) : "–"]);
    const par = deal.par !== null && `You finished ${againstPar(result.move_count, deal.par)}.`;
    fill(headline, figures("figures", pairs), par && el("p", {}, par));

    const standing = [rank, streak > 1 && `${streak}-day streak`].filter(Boolean).join(" · ");
    const { box, buttons } = shareBox(deal, result, standing);
    const onward = el("a", { class: "button", href: LOBBY }, "More games");
    const actions = [...buttons, button("", again, "Play again"), onward];
    fill(sharing, box, el("div", { class: "actions" }, ...actions));
  }

  /** Each part shows if it can be had: the win itself is already safe. @param {Receipt} receipt */
  async function place(receipt) {
    const { game, day, player } = receipt;
    // An operator may have approved or struck the win since its receipt.
    const { status: latest } = await request(`/wins/${receipt.id}`).catch(() => receipt);
    const isRanked = latest === "ranked";
    const query = { around: player.id, limit: NEIGHBOURHOOD };
    const isOnBoard = isRanked || receipt.rank !== null;
    /** @type {[Leaderboard | null, DayStats | null, GameStats[]]} */
    const [around, stats, mine] = await Promise.all([
      isOnBoard ? request(`/leaderboards/${game}/${day}`, { query }).catch(() => null) : null,
      request(`/dailies/${game}/${day}/stats`).catch(() => null),
      fetchMyStats().catch(() => []),
    ]);
    const standing = around?.items.find((item) => item.player.id === player.id);
    const rank = rankWords(
      standing?.rank ?? receipt.rank,
      around?.player_count ?? receipt.player_count,
    );
    const isBest = standing ? standing.win_id === receipt.id : receipt.best;
    const streak = mine.find((each) => each.game === game)?.streak ?? 0;
    showFigures(receipt, streak, isRanked && isBest ? rank : "");
    fill(status, ...(isRanked ? rankedNews(rank, isBest) : [notice(whyUnranked(latest))]));
    return [
      around && standingsTable(around.items, around.final),
      stats && stats.started > 0 && el("p", { class: "footnote" }, turnout(stats)),
      stats && histogram(stats, standing?.score ?? null),
    ];
  }
}

/** @param {DayStats} stats */
const turnout = ({ winners, started }) =>
  `${number(winners)} of the ${number(started)} who started ${winners === 1 ? "has" : "have"} won.`;

/** @param {string} words */
const notice = (words) => el("p", { class: "notice" }, words);

/** @param {string} rank @param {boolean} isBest */
function rankedNews(rank, isBest) {
  return [
    rank ? el("h3", {}, rank) : notice("Your win is ranked, but its place is not known just now."),
    !isBest && el("p", { class: "footnote" }, "Your best win of this deal is the one that counts."),
  ];
}

/** @param {UnsentWin} win */
function sendingNews(win) {
  if (!win.trouble) return [el("p", {}, "Sending your win…")];
  if (win.refused) {
    return [
      notice(`Your win was not accepted. ${win.trouble}`),
      button("", () => post(win), "Send again"),
    ];
  }
  const safety = isStorageFailing()
    ? "Keep this page open: your win"
    : "Your win is saved here, and";
  return [notice(`${safety} will be sent automatically. ${win.trouble} ${deadlineOf(win)}`)];
}
