/** @import { Daily, DailySummary, FreeDeal, GameGuide } from "./shapes.js" */
import { isPlayable } from "../rules/games.js";
import { read, write } from "../storage.js";
import { listAll, Problem, request } from "./request.js";

/** The games as last fetched, so that a saved game has its title and help while offline.
 * @returns {GameGuide[]} */
export const knownGames = () => read("games") ?? [];

/** @param {string} game */
export const titleOf = (game) => knownGames().find(({ name }) => name === game)?.title ?? game;

export async function fetchGames() {
  /** @type {GameGuide[]} */
  const offered = await listAll("/games");
  const games = offered.filter(({ name, rules }) => isPlayable(name, rules));
  write("games", games);
  return games;
}

/** @returns {Promise<Daily[]>} */
export async function fetchTodaysDailies() {
  const dailies = playable(await listAll("/dailies"));
  if (dailies.length) write("dailies", dailies);
  return dailies;
}

/** The dailies as last fetched, for playing with no network. @returns {Daily[]} */
export const keptDailies = () => read("dailies") ?? [];

/** Today by the service's calendar, which may not be the player's. */
export async function fetchToday() {
  const [daily] = await listAll("/dailies");
  if (!daily) throw new Problem("unavailable", "Today’s deals are still being solved.");
  return /** @type {string} */ (daily.day);
}

/** @param {string} game @param {string} month @returns {Promise<DailySummary[]>} */
export const fetchArchive = async (game, month) =>
  playable(await listAll(`/dailies/${game}`, { month }));

/** @param {string} game @param {string} day @returns {Promise<Daily>} */
export const fetchDaily = async (game, day) => checked(await request(`/dailies/${game}/${day}`));

/** @param {string} game @param {string} seed @returns {Promise<FreeDeal>} */
export const fetchDeal = async (game, seed) => checked(await request(`/deals/${game}/${seed}`));

/** @param {string} game @param {boolean} winnable @returns {Promise<FreeDeal>} */
export const fetchNewDeal = async (game, winnable) =>
  checked(await request("/deals", { body: { game, winnable } }));

/** @template {{ game: string, rules: number }} Deal @param {Deal[]} deals */
function playable(deals) {
  return deals.filter(({ game, rules }) => isPlayable(game, rules));
}

/** @template {{ game: string, rules: number }} Deal @param {Deal} deal */
function checked(deal) {
  if (isPlayable(deal.game, deal.rules)) return deal;
  throw new Problem("unknown_rules", "This deal uses rules that this table does not know.");
}
