/** @import { Club, Player, Standing } from "./shapes.js" */
import { listMine, requestAsPlayer } from "./player.js";

/** @returns {Promise<Club[]>} */
export const fetchClubs = () => listMine("/me/clubs", {});

/** @param {string} id @returns {Promise<Club>} */
export const fetchClub = (id) => requestAsPlayer(`/clubs/${id}`, {});

/** @param {string} id @returns {Promise<Player[]>} */
export const fetchMembers = (id) => listMine(`/clubs/${id}/members`, {});

/** @param {string} club @param {string} game @param {string} period @returns {Promise<Standing[]>} */
export const fetchClubBoard = (club, game, period) =>
  listMine(`/leaderboards/${game}/${period}`, { club });

/** @param {string} name @returns {Promise<Club>} */
export const createClub = (name) => requestAsPlayer("/clubs", { body: { name } });

/** @param {string} invite @returns {Promise<Club>} */
export const joinClub = (invite) => requestAsPlayer("/clubs/join", { body: { invite } });

/** @param {string} id @param {string} name */
export const renameClub = (id, name) =>
  requestAsPlayer(`/clubs/${id}`, { method: "PATCH", body: { name } });

/** @param {string} id */
export const replaceInvite = (id) => requestAsPlayer(`/clubs/${id}/invite`, { body: {} });

/** @param {string} id @param {string} player an id, or `me` */
export const removeMember = (id, player) =>
  requestAsPlayer(`/clubs/${id}/members/${player}`, { method: "DELETE" });

/** @param {string} id */
export const deleteClub = (id) => requestAsPlayer(`/clubs/${id}`, { method: "DELETE" });
