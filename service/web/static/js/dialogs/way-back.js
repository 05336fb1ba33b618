// A link in a dialog leaves the screen. The history entry remembers the dialogs that were open,
// so that Back finds them as they were.

/** @typedef {{ dialog: string, view: any }} Bookmark */

/** @type {Map<Element, () => Bookmark>} in the order that they opened */
const open = new Map();

/** @param {{ element: Element, signal: AbortSignal }} dialog @param {() => Bookmark} bookmark */
export function reopenOnBack({ element, signal }, bookmark) {
  open.set(element, bookmark);
  signal.addEventListener("abort", () => open.delete(element));
  element.addEventListener("click", (event) => follow(/** @type {MouseEvent} */ (event)));
}

/** The dialogs that were open when the player left this history entry. @returns {Bookmark[]} */
export function takeBookmarks() {
  const { bookmarks = [], ...rest } = history.state ?? {};
  if (bookmarks.length) history.replaceState(rest, "");
  return bookmarks;
}

export const cameFromDialog = () => Boolean(history.state?.fromDialog);

/** @param {MouseEvent} event */
function follow(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const bookmarks = [...open.values()].map((bookmark) => bookmark());
  history.replaceState({ ...history.state, bookmarks }, "");
  history.pushState({ fromDialog: true }, "", link.href);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
