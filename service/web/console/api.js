/** @import { Options } from "../static/js/api/request.js" */
/** @import { Role } from "./shapes.js" */
import { hasCode, request } from "../static/js/api/request.js";

// In this tab alone, and gone when it closes.
const STORED = "winnable-staff";
const ROLES = ["read", "support", "owner"];

/** @returns {{ key: string, name: string, role: Role } | null} */
export const signedIn = () => JSON.parse(sessionStorage.getItem(STORED) ?? "null");

/** @param {Role} role */
export const may = (role) => ROLES.indexOf(signedIn()?.role ?? "") >= ROLES.indexOf(role);

/** @param {string} typed */
export async function signIn(typed) {
  const key = typed.match(/wnk_[\w-]+/)?.[0];
  const { name, role } = await request("/admin/key", { token: key }).catch((error) => {
    throw hasCode(error, "unauthorized") ? new Error("That key is wrong, or revoked.") : error;
  });
  sessionStorage.setItem(STORED, JSON.stringify({ key, name, role }));
}

export function signOut() {
  sessionStorage.removeItem(STORED);
  redraw();
}

/** Draw the page again, from what the server now says. */
export const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));

/** @param {string} path under /v1/admin @param {Options} [options] @returns {Promise<any>} */
export async function staff(path, options) {
  try {
    return await request(`/admin${path}`, { ...options, token: signedIn()?.key });
  } catch (error) {
    if (hasCode(error, "unauthorized") && signedIn()) signOut();
    throw error;
  }
}
