/** @import { Child } from "../dom.js" */
import { knownGames } from "../api/catalog.js";
import { Problem } from "../api/request.js";
import { button, el, fill, iconButton } from "../dom.js";
import { messageOf } from "../words.js";

const toggles = new EventTarget();

export const isDialogOpen = () => document.querySelector("dialog[open]") !== null;

/** @param {() => void} listener @param {AbortSignal} signal */
export const onDialogToggle = (listener, signal) =>
  toggles.addEventListener("toggle", listener, { signal });

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const heading = el("h2", { tabindex: -1, autofocus: true, dir: "auto" }, title);
  const header = el(
    "header",
    {},
    heading,
    iconButton("close", "Close", () => dialog.close()),
  );
  const body = el("div", { class: "body" }, ...children);
  const dialog = el("dialog", { "aria-label": title, closedby: "any" }, header, body);
  const closing = new AbortController();
  dialog.addEventListener("close", () => {
    closing.abort();
    dialog.remove();
    toggles.dispatchEvent(new Event("toggle"));
  });
  document.body.append(dialog);
  dialog.showModal();
  toggles.dispatchEvent(new Event("toggle"));
  const retitle = (/** @type {string} */ text) => {
    fill(heading, text);
    dialog.ariaLabel = text;
  };
  return { element: dialog, close: () => dialog.close(), retitle, signal: closing.signal };
}

/** The last choice is the usual one. Closing the dialog gives null.
 * @template {string} Choice
 * @param {string} question @param {Child} about @param {Record<Choice, string>} labels
 * @returns {Promise<Choice | null>} */
export function chosen(question, about, labels) {
  return new Promise((resolve) => {
    const choices = /** @type {Choice[]} */ (Object.keys(labels));
    const buttons = choices.map((choice) => {
      const answer = () => {
        resolve(choice);
        dialog.close();
      };
      return button(choice === choices.at(-1) ? "primary" : "", answer, labels[choice]);
    });
    const dialog = openDialog(
      question,
      el("p", {}, about),
      el("div", { class: "actions" }, ...buttons),
    );
    dialog.signal.addEventListener("abort", () => resolve(null));
  });
}

/** @param {string} question @param {Child} warning @param {string} verb */
export const confirmed = async (question, warning, verb) =>
  (await chosen(question, warning, { no: "Cancel", yes: verb })) === "yes";

/** One field and its button. What `act` answers, or why it failed, shows beneath them.
 * @param {string} label @param {HTMLInputElement} input @param {string} verb
 * @param {(value: string) => Promise<Child | void>} act */
export function fieldForm(label, input, verb, act) {
  const outcome = el("p", { class: "footnote", role: "status" });
  const submit = el("button", {}, verb);
  const form = el("form", { class: "field" }, el("label", {}, label, input), submit, outcome);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    try {
      fill(outcome, (await act(input.value)) ?? null);
    } catch (error) {
      fill(outcome, el("span", { class: "fault" }, messageOf(error)));
    }
    submit.ariaDisabled = null;
  });
  return form;
}

/** A part of a dialog that is filled from the API. A slow answer never replaces a later one. */
export class Pane {
  #latest = {};

  /** @param {string} look */
  constructor(look = "") {
    this.element = el("div", { class: `pane ${look}`, tabindex: -1 });
  }

  /** @param {() => Promise<Child[]>} build */
  async load(build) {
    const turn = {};
    this.#latest = turn;
    this.element.ariaBusy = "true";
    const children = await build().catch((error) => {
      if (!(error instanceof Problem)) throw error;
      const retry = error.mayPass && button("", () => this.load(build), "Try again");
      return [el("div", { class: "empty" }, el("p", { role: "alert" }, error.message), retry)];
    });
    if (this.#latest !== turn) return;
    const focused = this.element.contains(document.activeElement);
    fill(this.element, ...children);
    this.element.ariaBusy = null;
    if (focused) this.element.focus();
  }
}

/** @param {string} chosen @param {(game: string) => void} onChange */
export function gamePicker(chosen, onChange) {
  const options = knownGames().map(({ name, title }) =>
    el("option", { value: name, selected: name === chosen }, title),
  );
  const select = el("select", { "aria-label": "Game" }, ...options);
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

/** A label between back and forward buttons.
 * @param {string} unit such as `month` @param {(direction: number) => void} onStep */
export function stepper(unit, onStep) {
  const label = el("b", { "aria-live": "polite" });
  const forward = iconButton("right", `Next ${unit}`, () => forward.ariaDisabled || onStep(1));
  const back = iconButton("left", `Previous ${unit}`, () => onStep(-1));
  return {
    element: el("div", { class: "stepper" }, back, label, forward),
    /** @param {string} text @param {boolean} isLast */
    show(text, isLast) {
      fill(label, text);
      forward.ariaDisabled = isLast ? "true" : null;
    },
  };
}
