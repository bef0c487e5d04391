// Settings that belong to this browser: sound, the card theme, notifications and the bots' pace.

import { botDelay, setBotDelay } from "../../shared/client/pace.js";
import { cardFace } from "../../shared/render/cards.js";
import { el } from "../../shared/render/dom.js";
import { setTheme, theme } from "../../shared/render/theme.js";
import { segments, toggle } from "../../shared/ui/forms.js";
import { page, panel } from "../../shared/ui/page.js";
import { isMuted, setMuted } from "../game/sounds.js";
import { notificationSwitch } from "../social/notifications.js";

/** @import { Visit } from "../../shared/ui/router.js" */

/** @type {[number, string][]} */
const PACES = [
  [1600, "Relaxed"],
  [900, "Normal"],
  [450, "Quick"],
  [0, "Instant"],
];

/** @type {Api.Card[]} */
const SAMPLE = ["violet-3", "crimson-skip", "gold-7", "ocean-draw2"];

export function lookAndSound(onChange = () => {}) {
  /** @type {(set: (isOn: boolean) => void) => (isOn: boolean) => void} */
  const thenTell = (set) => (isOn) => {
    set(isOn);
    onChange();
  };
  return el(
    ".switches",
    null,
    toggle(
      "Sound",
      null,
      !isMuted(),
      thenTell((isOn) => setMuted(!isOn)),
    ),
    toggle(
      "Classic colours",
      "Red, blue, green and yellow.",
      theme() === "classic",
      thenTell((isOn) => setTheme(isOn ? "classic" : "jewel")),
    ),
  );
}

/** @param {Visit} visit */
export function settingsScreen({ show }) {
  const sample = SAMPLE.map((card) => cardFace(card));
  const pace = segments("Pace", PACES, botDelay(), setBotDelay);
  show(
    page("Settings", [
      panel("Look and sound", el(".card-row", { "aria-hidden": true }, sample), lookAndSound()),
      panel("Notifications", notificationSwitch()),
      panel(
        "Bots",
        pace,
        el(
          "p.muted.small",
          null,
          "How long a bot waits before it moves, in the matches and rooms that you start from now on. A room keeps the pace that it began with. That wait is also your time to call Final Card or jump in.",
        ),
      ),
    ]),
  );
}
