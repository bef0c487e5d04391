// The match's menu and mute switch.

import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { playerAt, tags, whilePlaying } from "../../shared/render/identity.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { button, iconButton } from "../../shared/ui/forms.js";
import { whileOpen } from "../../shared/ui/live.js";
import { offerReport, subjectsAt } from "../../shared/ui/reporting.js";
import { rulesOf } from "../screens/help.js";
import { optionChips } from "../screens/options.js";
import { lookAndSound } from "../screens/settings.js";
import { notificationSwitch } from "../social/notifications.js";
import { askToLeave, askToResign } from "./leaving.js";
import { wayBack } from "./playing-on.js";
import { hasResigned } from "./session.js";
import { isMuted, setMuted } from "./sounds.js";

/**
 * @import { Sequel } from "./sequel.js"
 * @import { Session } from "./session.js"
 */

export function createMute() {
  const root = iconButton("sound", "Mute", () => {
    setMuted(!isMuted());
    draw();
  });
  function draw() {
    root.ariaPressed = String(isMuted());
    fill(root, icon(isMuted() ? "muted" : "sound"));
  }
  draw();
  return { root, draw };
}

/**
 * A plate has room only for a badge, so this is where each account is named.
 * @param {Api.View} view
 */
function whoSits(view) {
  const { seats, my_seats: held } = view;
  const people = [...seats.keys()].filter((seat) => playerAt(seats, seat));
  /** @param {number} seat */
  const person = (seat) => {
    const { name, player } = seats[seat];
    return el(
      "li",
      null,
      el("bdi", null, name),
      !player.username && " · Guest",
      tags(player, whilePlaying(view)),
    );
  };
  const hasOthers = people.some((seat) => !held.includes(seat));
  return hasOthers && el("ul.sitters.small", { "aria-label": "At the table" }, people.map(person));
}

/**
 * @param {Session} session
 * @param {Sequel} sequel
 * @param {{ onSettings: () => void, showScores: () => void }} actions `onSettings` is called when
 *   the theme or the sound changes.
 */
export function openMenu(session, sequel, { onSettings, showScores }) {
  const { view } = session;
  const isPlaying = view.status === "playing";
  const showRules = () =>
    openDialog("How to play", el(".stack", { tabindex: 0 }, rulesOf(view.options)), {
      kind: "wide",
    });
  /** @param {() => void} open */
  const instead = (open) => () => {
    dialog.close();
    open();
  };
  const home = sequel.home(icon("back"));
  const leave = instead(() => askToLeave(session, sequel.homePath));
  const subjects = subjectsAt(view);
  const report = instead(() => offerReport(subjects));
  const resign = instead(() => askToResign(session, sequel.homePath));
  const isSeated = isPlaying && view.my_seats.length > 0 && !hasResigned(view);
  const dialog = openDialog(view.daily ? `Daily Match, ${view.daily}` : rulesetName(view.ruleset), [
    el(
      ".row.chips",
      null,
      view.practice && el("span.chip.chip-gold", null, "Practice"),
      optionChips(view.options),
    ),
    whoSits(view),
    lookAndSound(onSettings),
    isSeated && view.options.turn_hours > 0 && notificationSwitch(),
    el(
      ".menu-actions",
      null,
      button("", showRules, icon("help"), "How to play"),
      el(
        "a.btn",
        { href: `/replays/${view.id}${isPlaying ? "?at=end" : ""}` },
        icon("play"),
        "Replay",
      ),
      isPlaying && view.last_round && button("", instead(showScores), icon("crown"), "Last round"),
      subjects.length > 0 && button("", report, icon("flag"), "Report"),
      wayBack(view),
      home.root,
      isSeated && button("", leave, icon("leave"), "Leave match"),
      isSeated && button("", resign, icon("close"), "Resign"),
    ),
    document.querySelector("body > .operator")?.cloneNode(true),
  ]);
  whileOpen(dialog, sequel.changes, home.draw);
}
