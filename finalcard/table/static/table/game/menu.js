// The match's menu and mute switch.

import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { rulesOf } from "../screens/help.js";
import { optionChips } from "../screens/options.js";
import { lookAndSound } from "../screens/settings.js";
import { confirmed, openDialog } from "../../shared/ui/dialogs.js";
import { button, iconButton } from "../../shared/ui/forms.js";
import { go } from "../../shared/ui/router.js";
import { isMuted, setMuted } from "./sounds.js";

export function createMute() {
  const root = iconButton("sound", "Mute", () => {
    setMuted(!isMuted());
    draw();
  });
  function draw() {
    root.ariaPressed = isMuted();
    fill(root, icon(isMuted() ? "muted" : "sound"));
  }
  draw();
  return { root, draw };
}

async function leave(session) {
  const cost =
    session.view.daily && !session.view.practice
      ? " This Daily Match will no longer be ranked."
      : "";
  const words = `A bot plays your cards while others play on. You can take the seat back until the match ends.${cost}`;
  if (!(await confirmed("Leave this match?", words, "Leave"))) return;
  await session.leave();
  go("/");
}

/** `onSettings` is called when the theme or the sound changes. */
export function openMenu(session, { home }, onSettings) {
  const { view } = session;
  const isPlaying = view.status === "playing" && view.my_seats.length > 0;
  const showRules = () =>
    openDialog("How to play", el(".stack", { tabindex: 0 }, rulesOf(view.options)), {
      kind: "wide",
    });
  const dialog = openDialog(view.daily ? `Daily Match, ${view.daily}` : rulesetName(view.ruleset), [
    el(
      ".row.chips",
      null,
      view.practice && el("span.chip.chip-gold", null, "Practice"),
      optionChips(view.options),
    ),
    lookAndSound(onSettings),
    el(
      ".menu-actions",
      null,
      button("", showRules, icon("help"), "How to play"),
      el("a.btn", { href: `/replays/${view.id}` }, icon("play"), "Replay"),
      el("a.btn", { href: home.href }, icon("back"), home.words),
      isPlaying && button("", () => (dialog.close(), leave(session)), icon("leave"), "Leave match"),
    ),
  ]);
}
