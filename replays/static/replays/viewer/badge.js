// The verification badge, and what stands behind it.

import { el, fill } from "../../shared/render/dom.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { explain } from "../../shared/ui/notices.js";
import { counted, glyph } from "../parts.js";

/**
 * @import { Glyph } from "../parts.js"
 * @import { Replay } from "./replay.js"
 * @typedef {(close: () => void) => Dom.Child} Content
 * @typedef {{ tone: string, picture: Glyph, label: string, title: string, content: Content }} Badge
 */

const LIMIT_OF_PROOF =
  "This does not prove that the service chose the seed blindly, and it is the service that ran these checks. " +
  "To rely on nobody, check the export on your own machine:";

/** @param {string[]} checked */
const checkList = (checked) =>
  el(
    "ul.checks",
    null,
    checked.map((words) => el("li", null, glyph("check"), words)),
  );

/**
 * @param {Replay} replay
 * @param {Api.Verdict} verdict
 * @returns {Badge}
 */
function ofVerdict(replay, { valid, voided, checked, failure, events }) {
  const ownCheck = () => [
    el("p.muted.small", null, LIMIT_OF_PROOF),
    el("code.raw", null, "finalcard verify FILE --key HEX"),
  ];
  if (valid && voided) {
    const words =
      "An admin voided this match, so it is a draw for all. The log is still a true record of what was played.";
    return {
      tone: "bad",
      picture: "shield",
      label: "Voided",
      title: "The log is sound, but the result does not stand",
      content: () => [el("p", null, words), checkList(checked), ownCheck()],
    };
  }
  if (valid) {
    return {
      tone: "good",
      picture: "shield",
      label: "Verified",
      title: "What was checked",
      content: () => [checkList(checked), ownCheck()],
    };
  }
  if (failure.check === "signer") {
    const content = () => [
      checkList(checked),
      el(
        "p.hex",
        null,
        `${failure.reason} Anyone can sign a file, so it may not be a match that was really played.`,
      ),
    ];
    return {
      tone: "bad",
      picture: "alert",
      label: "Unknown signer",
      title: "This service did not sign it",
      content,
    };
  }
  const sound = Math.min(events, replay.reel.length);
  /** @type {Content} */
  const content = (close) => [
    el(
      "p.error",
      null,
      failure.seq ? `Event ${counted(failure.seq)}: ${failure.reason}` : failure.reason,
    ),
    checked.length > 0 && checkList(checked),
    !replay.source.isStored &&
      el("p.muted", null, `The replay has the ${counted(sound)} events that were found sound.`),
    sound > 0 &&
      el(
        "button.btn",
        {
          type: "button",
          onclick: () => {
            replay.go(sound);
            close();
          },
        },
        "Go to the last sound event",
      ),
  ];
  return {
    tone: "bad",
    picture: "alert",
    label: "Check failed",
    title: "This log fails the check",
    content,
  };
}

/**
 * @param {Replay} replay
 * @returns {Badge}
 */
function beforeOpening({ match, reel }) {
  const isRunning = match.status === "playing";
  const until = match.daily ? "it has ended and its day has ended in UTC" : "it has ended";
  const content = () => [
    el(
      "p",
      null,
      `The seed stays secret until ${until}. Until then nothing can be verified, and you see only what you could see at the table.`,
    ),
    el(
      "p.small.muted",
      null,
      "The seed’s hash, fixed before the deal ",
      el("code.hex", null, match.seed_hash),
    ),
    el(
      "p.small.muted",
      null,
      "Your receipt for the log so far ",
      el("code.hex", null, `${reel.length}:${reel.last.hash}`),
    ),
  ];
  const title = isRunning ? "This match is still running" : "This match is sealed";
  return {
    tone: "plain",
    picture: isRunning ? "clock" : "lock",
    label: isRunning ? "Running" : "Sealed",
    title,
    content,
  };
}

/** @param {Replay} replay */
export function createBadge(replay) {
  /** @type {() => Badge} */
  let describe;
  const root = el("button.badge", { type: "button", "aria-haspopup": "dialog", onclick: open });

  function open() {
    const { title, content } = describe();
    const dialog = openDialog(
      title,
      content(() => dialog.close()),
    );
  }

  /** @param {() => Badge} described */
  function set(described) {
    describe = described;
    const { tone, picture, label } = describe();
    fill(root, glyph(picture), label).dataset.tone = tone;
  }

  async function check() {
    if (!replay.isOpen) return set(() => beforeOpening(replay));
    /**
     * @param {string} label
     * @param {Content} content
     */
    const unchecked = (label, content) =>
      set(() => ({ tone: "plain", picture: "help", label, title: "Not checked yet", content }));
    unchecked("Checking…", () => el("p", null, "The service is checking the log."));
    try {
      const verdict = await replay.source.verdict();
      set(() => ofVerdict(replay, verdict));
    } catch (error) {
      /** @type {Content} */
      const again = (close) =>
        el(
          "button.btn",
          {
            type: "button",
            onclick: () => {
              close();
              check();
            },
          },
          "Check again",
        );
      unchecked("Not checked", (close) => [el("p", null, explain(error)), again(close)]);
    }
  }

  replay.watch("match", check);
  return root;
}
