// Settings that belong to this browser: sound, the card theme and the bots' pace.

import { read, write } from "../../shared/client/saved.js";
import { isMuted, setMuted } from "../game/sounds.js";
import { cardFace } from "../../shared/render/cards.js";
import { el } from "../../shared/render/dom.js";
import { setTheme, theme } from "../../shared/render/theme.js";
import { segments, toggle } from "../../shared/ui/forms.js";
import { page, panel } from "../../shared/ui/page.js";

const PACES = [
  [1600, "Relaxed"],
  [900, "Normal"],
  [450, "Quick"],
  [0, "Instant"],
];

export const botDelay = () => read("pace", 900);

export function lookAndSound(onChange = () => {}) {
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

export function settingsScreen({ show }) {
  const sample = ["violet-3", "crimson-skip", "gold-7", "ocean-draw2"].map((card) =>
    cardFace(card),
  );
  const pace = segments("Pace", PACES, botDelay(), (delay) => write("pace", delay));
  show(
    page("Settings", [
      panel("Look and sound", el(".card-row", { "aria-hidden": true }, sample), lookAndSound()),
      panel(
        "Bots",
        pace,
        el(
          "p.muted.small",
          null,
          "How long a bot waits before it moves, from your next match on. That wait is also your time to call Final Card or jump in.",
        ),
      ),
    ]),
  );
}
