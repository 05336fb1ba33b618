/** @import { ListedPlayer, PlayerRecord } from "./shapes.js" */
import { titleOf } from "../static/js/api/catalog.js";
import { shortDay } from "../static/js/days.js";
import { fieldForm, openDialog } from "../static/js/dialogs/dialog.js";
import { el, figures, playerName } from "../static/js/dom.js";
import { counted, number } from "../static/js/words.js";
import { changeButton, labelled, sending, voidAllButton, winButtons } from "./actions.js";
import { redraw, staff } from "./api.js";
import { LOG_ROWS } from "./log.js";
import { gameChoices, grid, listing, playerLink, refilter, section, tag, when } from "./parts.js";
import { winRows } from "./win-rows.js";

/** @param {ListedPlayer} player */
const standing = ({ guest, banned, name_locked, reports }) =>
  el(
    "span",
    { class: "tags" },
    tag(guest ? "guest" : "signed in"),
    banned && tag("banned", "void"),
    name_locked && tag("name locked"),
    reports > 0 && tag(counted(reports, "report"), "flag"),
  );

export const PLAYER_ROWS = {
  headings: ["Player", "Standing", "Joined", "Id"],
  /** @param {ListedPlayer} player */
  cells: (player) => [
    playerLink(player),
    standing(player),
    when(player.created_at),
    el("code", {}, player.id),
  ],
};

/** @param {URLSearchParams} query */
export async function playersPage(query) {
  const q = query.get("q") ?? "";
  const input = el("input", { type: "search", value: q, maxlength: 200, dir: "auto" });
  return [
    el("h1", {}, "Players"),
    fieldForm("The start of a name, or an id", input, "Search", async (q) =>
      refilter(query, { q }),
    ),
    section(q ? "Found" : "The newest", await listing("/players", { q }, PLAYER_ROWS, "Nobody.")),
  ];
}

/** @param {URLSearchParams} _query @param {AbortSignal} _signal @param {string} id */
export async function playerPage(_query, _signal, id) {
  const rows = winRows((win) => [...winButtons(win), win.status !== "void" && voidAllButton(win)]);
  /** @type {[PlayerRecord, HTMLElement, HTMLElement]} */
  const [player, wins, log] = await Promise.all([
    staff(`/players/${id}`),
    listing("/wins", { player: id }, rows, "No wins."),
    listing("/log", { player: id }, LOG_ROWS, "Staff have done nothing to this player."),
  ]);
  const clubs = player.clubs.flatMap((club, index) => [index > 0 && ", ", playerName(club)]);
  return [
    el("h1", {}, playerName(player)),
    figures("facts", [
      ["Standing", standing(player)],
      ["Joined", when(player.created_at)],
      ["Clubs", clubs.length ? el("span", {}, ...clubs) : "None"],
      ["Id", el("code", {}, player.id)],
    ]),
    el("div", { class: "actions" }, ...playerButtons(player)),
    section("Wins", wins),
    section("Streaks", streaks(player)),
    section("Log", log),
  ];
}

/** @param {PlayerRecord} player */
function streaks({ streaks, credited_days }) {
  const rows = streaks
    .filter((each) => each.dailies_won || each.longest_streak)
    .map(({ game, dailies_won, streak, longest_streak }) => [
      titleOf(game),
      ...[dailies_won, streak, longest_streak].map(number),
      credited_days
        .filter((days) => days.game === game)
        .map(({ from, to }) => `${shortDay(from)} to ${shortDay(to)}`)
        .join(", "),
    ]);
  if (!rows.length) return el("p", { class: "footnote" }, "No streak.");
  return grid(["Game", "Dailies won", "Streak", "Longest", "Credited"], rows);
}

/** @param {PlayerRecord} player */
function playerButtons({ id, banned, name_locked, reports }) {
  const send = (/** @type {string} */ action) => sending(`/players/${id}`, { action });
  const date = (/** @type {string} */ name) => el("input", { type: "date", name, required: true });
  const games = () => gameChoices().map(([value, title]) => el("option", { value }, title));
  return [
    changeButton({
      verb: "Rename",
      effect: "The name is replaced and locked, so that the player cannot take the old one back.",
      fields: () => [
        labelled(
          "New name, or none for a friendly one",
          el("input", { name: "name", dir: "auto" }),
        ),
      ],
      send: send("rename"),
    }),
    name_locked &&
      changeButton({
        verb: "Unlock name",
        effect: "The player may choose a name again.",
        send: send("unlock_name"),
      }),
    reports > 0 &&
      changeButton({
        verb: "Dismiss reports",
        effect: "The name stays, and leaves the queue.",
        send: send("dismiss_reports"),
      }),
    changeButton({
      verb: "Credit a streak",
      effect: "These days count for the streak as won ones do. No leaderboard changes.",
      fields: () => [
        labelled("Game", el("select", { name: "game" }, ...games())),
        labelled("First day", date("from")),
        labelled("Last day", date("to")),
      ],
      send: send("credit_streak"),
    }),
    changeButton({
      verb: "New token",
      effect: "For a player who has lost their device. All their old tokens stop working.",
      send: send("token"),
      after: showToken,
    }),
    banned
      ? changeButton({
          verb: "Unban",
          effect: "The player’s ranks come back.",
          send: send("unban"),
        })
      : changeButton({
          verb: "Ban",
          look: "danger",
          effect: "The player leaves every board, and new wins are refused. It can be undone.",
          send: send("ban"),
        }),
    changeButton({
      verb: "Delete",
      role: "owner",
      look: "danger",
      effect: "The player and all their wins are erased. It cannot be undone.",
      send: send("delete"),
      after: () => location.replace("#/players"),
    }),
  ];
}

/** @param {PlayerRecord} player */
function showToken({ token }) {
  const how =
    "It is shown this once. The player opens their name, then “I have a code”, and pastes it.";
  const dialog = openDialog("The new token", el("p", {}, how), el("pre", {}, token));
  dialog.signal.addEventListener("abort", redraw);
}
