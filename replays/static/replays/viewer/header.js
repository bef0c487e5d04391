// The title, the badge, the choice of viewpoint and what can be done with the current event.

import { API } from "../../shared/client/api.js";
import { el, fill } from "../../shared/render/dom.js";
import { dotted, isPar, taggedNames } from "../../shared/render/identity.js";
import { rulesetName, seatName } from "../../shared/render/sentences.js";
import { complain } from "../../shared/ui/notices.js";
import { subjectsAt } from "../../shared/ui/reporting.js";
import { backLink, counted, dayName, glyph, glyphButton } from "../parts.js";
import { copyLink } from "./address.js";
import { createBadge } from "./badge.js";
import { offerBranch } from "./branch.js";
import { offerDispute, reportMatch } from "./disputes.js";
import { viewpointsOf } from "./replay.js";

/**
 * * @import { Glyph } from "../parts.js"
 * @import { Replay } from "./replay.js"
 * @param {Replay} replay
 */

export const titleOf = ({ match }) =>
  match.daily ? "Daily Match" : `${rulesetName(match.ruleset)} replay`;

/** @param {Replay} replay */
function subtitleOf({ match, reel, source }) {
  if (!source.isStored) return match.voided ? `Voided · ${source.name}` : source.name;
  const kind = match.voided
    ? "Voided"
    : match.parent
      ? "Played on"
      : isPar(match)
        ? "The Expert bot"
        : match.practice && "Practice";
  const people = [...match.seats.keys()].filter((seat) => match.seats[seat].kind === "human");
  const names = people.length > 0 && taggedNames(match.seats, people);
  return dotted([kind, dayName(match.daily ?? reel.event(1).at), names]);
}

/** @param {Replay} replay */
function createViewpoint(replay) {
  const select = el("select", { "aria-label": "Viewpoint", onchange: change });
  /** @param {string} viewpoint */
  const name = (viewpoint) =>
    ({ all: "All hands", none: "Spectator" })[viewpoint] ??
    `As ${seatName(replay.match.seats, Number(viewpoint))}`;

  async function change() {
    select.ariaBusy = "true";
    try {
      await replay.lookThrough(select.value);
    } catch (error) {
      complain(error);
      select.value = replay.viewpoint;
    }
    select.ariaBusy = null;
  }

  replay.watch("match", () => {
    fill(
      select,
      viewpointsOf(replay.match, replay.isOpen).map((value) =>
        el("option", { value }, name(value)),
      ),
    );
    select.value = replay.viewpoint;
  });
  replay.on("reel", () => select.ariaBusy || (select.value = replay.viewpoint));
  return el("label.viewpoint", null, glyph("eye"), select);
}

/** @param {Replay} replay */
function actionsOf(replay) {
  const { match, source, isOpen } = replay;
  /**
   * @param {string} tag
   * @param {Glyph} picture
   * @param {string} label
   * @param {Dom.Attributes} attributes
   */
  const tool = (tag, picture, label, attributes) =>
    el(
      `${tag}.btn.btn-small.tool`,
      { title: label, ...attributes },
      glyph(picture),
      el("span", null, label),
    );
  /**
   * @param {Glyph} picture
   * @param {string} label
   * @param {(replay: Replay) => void} work
   */
  const action = (picture, label, work) =>
    tool(picture === "flag" ? "button.is-worded" : "button", picture, label, {
      type: "button",
      onclick: () => work(replay),
    });
  if (!source.isStored)
    return tool("a.is-worded", "file", "Open another file", { href: "/replays/" });
  const playOn = {
    type: "button",
    "aria-label": "Play on from here",
    onclick: () => offerBranch(replay, replay.seq, replay.nearSeat),
  };
  return [
    action("link", "Copy link", copyLink),
    isOpen &&
      tool("a", "download", "Export", { href: `${API}/matches/${match.id}/export`, download: "" }),
    // A phone has room for one of them. The Match tab offers a report to players too.
    match.my_seats.length > 0
      ? action("flag", "Dispute", offerDispute)
      : subjectsAt(match).length > 0 && action("flag", "Report", reportMatch),
    isOpen && el("button.btn.btn-small.play-on", playOn, glyph("fork"), "Play on"),
  ];
}

/**
 * Names the event that fails the check, where it cannot be missed.
 * @param {Replay} replay
 */
function createFailure(replay) {
  const root = el("p.check-failure", { role: "status" });
  replay.watch("verdict", () => {
    if (replay.isUnsigned) return; // nothing is wrong with it, and the badge says the rest
    const { seq, reason } = replay.verdict?.failure ?? {};
    const stops = seq && !replay.source.isStored && " The replay stops before it.";
    fill(root, seq && el("strong", null, `Event ${counted(seq)} fails the check. `), reason, stops);
  });
  return root;
}

/** @param {Replay} replay */
export function createHeader(replay) {
  const subtitle = el("p.subtitle");
  const actions = el(".tools");
  replay.watch("match", () => {
    fill(subtitle, subtitleOf(replay));
    fill(actions, actionsOf(replay));
  });
  const { daily } = replay.match;
  const toolbar = el(".toolbar", null, createViewpoint(replay), actions);
  // A short screen has no row to spare for the toolbar.
  const more = glyphButton(
    "menu",
    "More",
    () => unfold(more.ariaExpanded !== "true"),
    ".btn-quiet.more",
  );
  /** @param {boolean} isOpen */
  function unfold(isOpen) {
    more.ariaExpanded = String(isOpen);
    toolbar.classList.toggle("is-open", isOpen);
  }
  replay.watch("cursor line", () => unfold(false));
  toolbar.addEventListener("change", () => unfold(false));
  return el(
    "header.viewer-head",
    null,
    el(
      ".viewer-title",
      null,
      backLink(daily && replay.source.isStored ? `/#/daily/${daily}` : "/"),
      el(".titles", null, el("h1", null, titleOf(replay)), subtitle),
      createBadge(replay),
      more,
    ),
    toolbar,
    createFailure(replay),
  );
}
