import { SUIT_NAMES, SUITS } from "./cards.js";

/** Such as `column 3` or `foundation of hearts`.
 * @param {import("./game.js").Game} game @param {number} pile */
export function pileName({ roles }, pile) {
  const role = roles[pile];
  const index = pile - roles.indexOf(role);
  if (role === "foundation") return `foundation of ${SUIT_NAMES[SUITS[index]]}`;
  return role === "waste" ? role : `${role} ${index + 1}`;
}
