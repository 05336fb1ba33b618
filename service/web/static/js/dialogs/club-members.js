/** @import { Club, Player } from "../api/shapes.js" */
import {
  deleteClub,
  fetchClub,
  fetchMembers,
  removeMember,
  renameClub,
  replaceInvite,
} from "../api/clubs.js";
import { currentPlayer } from "../api/player.js";
import { button, el, playerName } from "../dom.js";
import { joinRoute, linkTo } from "../routes.js";
import { confirmed, fieldForm, openDialog, Pane } from "./dialog.js";
import { linkBox } from "./share.js";

/** @param {string} id */
export function openInvite(id) {
  const pane = new Pane();
  openDialog("Invite friends", pane.element);
  pane.load(async () => [
    el("p", {}, "Whoever opens this link can join."),
    linkBox(linkTo(joinRoute((await fetchClub(id)).invite)), "Link to this club"),
  ]);
}

/** @param {string} id @param {(club: Club | null) => void} onChange null once out of the club */
export function openMembers(id, onChange) {
  const pane = new Pane();
  const dialog = openDialog("Members", pane.element);
  pane.load(contents);

  async function contents() {
    const [club, members] = await Promise.all([fetchClub(id), fetchMembers(id)]);
    const owns = club.owner.id === currentPlayer()?.id;
    const name = el("input", { required: true, dir: "auto", value: club.name });
    const rename = async (/** @type {string} */ typed) => {
      onChange(await renameClub(id, typed));
      return "Saved.";
    };
    const heir = members.length > 1 ? "The longest-standing member takes over." : "The club ends.";
    return [
      el("ul", { class: "listed" }, ...members.map((member) => row(club, member, owns))),
      owns && fieldForm("The club’s name", name, "Rename", rename),
      el(
        "div",
        { class: "actions" },
        owns && asking("New link", "The old link stops working.", () => replaceInvite(id)),
        asking(
          "Leave",
          owns ? heir : "You need its link to come back.",
          () => removeMember(id, "me"),
          true,
        ),
        owns && asking("Delete club", "It ends for every member.", () => deleteClub(id), true),
      ),
    ];
  }

  /** @param {Club} club @param {Player} member @param {boolean} owns */
  function row(club, member, owns) {
    if (member.id === club.owner.id)
      return el("li", {}, playerName(member), el("small", {}, "Owner"));
    const warning = "They are out at once, but can join again until you make a new link.";
    return el(
      "li",
      {},
      playerName(member),
      owns && asking("Remove", warning, () => removeMember(id, member.id)),
    );
  }

  /** @param {string} verb @param {string} warning @param {() => Promise<unknown>} act */
  function asking(verb, warning, act, leaves = false) {
    const ask = async () => {
      if (!(await confirmed(`${verb}?`, warning, verb))) return;
      pane.load(async () => {
        await act();
        if (leaves) dialog.close();
        onChange(leaves ? null : await fetchClub(id));
        return leaves ? [] : contents();
      });
    };
    return button(leaves ? "danger" : "", ask, verb);
  }
}
