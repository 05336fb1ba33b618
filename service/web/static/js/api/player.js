/** @import { AttemptSummary, GameStats, Player, WonDaily } from "./shapes.js" */
/** @import { Options } from "./request.js" */
import { erase, read, write } from "../storage.js";
import { dropClaim, firstGuest } from "./first-guest.js";
import { hasCode, listAll, request } from "./request.js";

/** @typedef {Player & { token: string }} Guest */

/** @type {Promise<Guest> | null} */
let joining = null;

/** Null until a daily's first move, a club or a rename needs a player. @returns {Guest | null} */
export const currentPlayer = () => read("player");

/** Send as the player, who is created if there is none or the stored one was deleted.
 * @param {string} path @param {Options} options */
export async function requestAsPlayer(path, options) {
  try {
    return await requestAs(await join(), path, options);
  } catch (error) {
    if (!hasCode(error, "unauthorized")) throw error;
    return requestAs(await join(), path, options);
  }
}

/** @param {Options["query"]} filter @returns {Promise<WonDaily[]>} */
export const fetchWonDailies = (filter) => listMine("/me/dailies", filter);

/** @returns {Promise<GameStats[]>} */
export const fetchMyStats = () => listMine("/me/stats", {});

/** @returns {Promise<AttemptSummary[]>} */
export const fetchAttempts = () => listMine("/me/attempts", {});

/** Null if there is no player yet. @param {string} path @param {Options} [options] */
export const readMine = (path, options) =>
  unlessDeleted((guest) => requestAs(guest, path, options));

/** Become the player of a code. Any player of this browser is merged into that one.
 * @param {string} code */
export async function redeem(code) {
  const options = { body: { code } };
  const before = currentPlayer();
  /** @type {Guest} */
  const { id, name, token } =
    (await readMine("/codes/redeem", options)) ?? (await request("/codes/redeem", options));
  if (before) await dropClaim(before.token);
  write("player", { id, name, token });
}

/** The same for a token from support, by way of a code, so that no win made here is lost.
 * @param {string} token */
export async function signInWith(token) {
  await redeem((await request("/me/codes", { body: {}, token })).code);
}

/** Take up a name that was changed on another device, or by staff. */
export async function refreshPlayer() {
  await unlessDeleted(async (guest) => {
    /** @type {Player} */
    const { id, name } = await requestAs(guest, "/me");
    // A rename or a change of player made meanwhile is newer than this answer.
    const stored = currentPlayer();
    if (stored?.token === guest.token && stored.name === guest.name) {
      write("player", { ...stored, id, name });
    }
  });
}

/** @param {string} name */
export async function rename(name) {
  /** @type {Player} */
  const renamed = await requestAsPlayer("/me", { method: "PATCH", body: { name } });
  write("player", { ...currentPlayer(), name: renamed.name });
}

export async function deletePlayer() {
  await unlessDeleted(async (guest) => {
    await requestAs(guest, "/me", { method: "DELETE" });
    await forget(guest.token);
  });
}

/** @param {string} token */
async function forget(token) {
  await dropClaim(token);
  if (currentPlayer()?.token === token) erase("player");
}

/** @param {string} path @param {Options["query"]} filter */
export async function listMine(path, filter) {
  const list = (/** @type {Guest} */ guest) =>
    listAll(path, filter, (page, options) => requestAs(guest, page, options));
  return (await unlessDeleted(list)) ?? [];
}

/** @template T @param {(guest: Guest) => Promise<T>} ask */
async function unlessDeleted(ask) {
  const guest = currentPlayer();
  try {
    return guest && (await ask(guest));
  } catch (error) {
    if (hasCode(error, "unauthorized")) return null;
    throw error;
  }
}

/** @param {Guest} guest @param {string} path @param {Options} [options] */
async function requestAs({ token }, path, options) {
  try {
    return await request(path, { ...options, token });
  } catch (error) {
    if (hasCode(error, "unauthorized")) await forget(token);
    throw error;
  }
}

async function join() {
  const known = currentPlayer();
  if (known) return known;
  joining ??= createPlayer().finally(() => {
    joining = null;
  });
  return joining;
}

async function createPlayer() {
  /** @type {Guest} */
  const created = await request("/players", { body: {} });
  // Another tab may have joined meanwhile, and its player may already hold a win.
  const guest = currentPlayer() ?? (await firstGuest(created));
  write("player", guest);
  if (guest.token !== created.token) {
    // The spare guest holds nothing, so a failure to delete it does no harm.
    request("/me", { method: "DELETE", token: created.token }).catch(() => {});
  }
  return guest;
}
