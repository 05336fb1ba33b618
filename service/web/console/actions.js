// Every change is asked for in a dialog that says what it does, and takes a reason for the log.

/** @import { Child } from "../static/js/dom.js" */
/** @import { FlaggedWin, Role } from "./shapes.js" */
import { openDialog } from "../static/js/dialogs/dialog.js";
import { button, el, fill } from "../static/js/dom.js";
import { messageOf } from "../static/js/words.js";
import { may, redraw, staff } from "./api.js";

/**
 * @typedef {object} Change
 * @property {string} verb
 * @property {Child} effect
 * @property {(fields: Record<string, string>) => Promise<unknown>} send
 * @property {() => Child[]} [fields] labelled inputs, each with a name
 * @property {(answer: any) => void} [after] by default, the page is drawn again
 * @property {Role} [role]
 * @property {string} [look]
 */

/** @param {string} label @param {HTMLElement} input */
export const labelled = (label, input) => el("label", {}, label, input);

/** Nothing, for a key that may not make the change. @param {Change} change */
export const changeButton = (change) =>
  may(change.role ?? "support") && button(change.look ?? "", () => openChange(change), change.verb);

/** @param {Change} change */
export function openChange(
  { verb, effect, send, fields = () => [], after = redraw },
  title = verb,
) {
  const reason = el("input", { name: "reason", required: true, maxlength: 500, dir: "auto" });
  const trouble = el("p", { class: "notice", role: "alert" });
  const submit = el("button", { class: "primary" }, verb);
  const form = el(
    "form",
    { class: "change" },
    el("p", {}, effect),
    ...fields(),
    labelled("Reason, for the log", reason),
    trouble,
    el(
      "div",
      { class: "actions" },
      button("", () => dialog.close(), "Cancel"),
      submit,
    ),
  );
  const dialog = openDialog(title, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    try {
      const given = [...new FormData(form)].filter(([, value]) => value !== "");
      const answer = await send(
        Object.fromEntries(given.map(([name, value]) => [name, `${value}`])),
      );
      dialog.close();
      after(answer);
    } catch (error) {
      fill(trouble, messageOf(error));
    }
    submit.ariaDisabled = null;
  });
}

/** @param {string} path of a player or a win @param {object} details @returns {Change["send"]} */
export const sending = (path, details) => (fields) =>
  staff(`${path}/actions`, { body: { ...details, ...fields } });

/** @param {FlaggedWin} win */
export function winButtons({ id, status, final, reports }) {
  const warning =
    final && el("b", {}, " That board is final, so this may change a winner who was announced.");
  return [
    status !== "ranked" &&
      changeButton({
        verb: "Approve",
        effect: el("span", {}, "The win is ranked.", warning),
        send: sending(`/wins/${id}`, { action: "approve", even_if_final: final }),
      }),
    reports > 0 &&
      ["ranked", "void"].includes(status) &&
      changeButton({
        verb: "Dismiss reports",
        effect: "The win stays as it is, and leaves the queue.",
        send: sending(`/wins/${id}`, { action: status === "void" ? "void" : "approve" }),
      }),
    status !== "void" &&
      changeButton({
        verb: "Void",
        look: "danger",
        effect: el(
          "span",
          {},
          "The win no longer counts. The player’s next best takes its place.",
          status === "ranked" && warning && warning.cloneNode(true),
        ),
        send: sending(`/wins/${id}`, { action: "void" }),
      }),
  ];
}

/** @param {FlaggedWin} win */
export const voidAllButton = ({ player, game, day, final }) =>
  changeButton({
    verb: "Void all of this daily",
    look: "danger",
    effect: `Every win of this deal by this player no longer counts.${final ? " That board is final." : ""}`,
    send: sending(`/players/${player.id}`, { action: "void_wins", game, day }),
  });
