// The verification badge, and what stands behind it.

import { CANNOT_VERIFY, faultInWords } from "../../shared/proof/own-check.js";
import { el, fill } from "../../shared/render/dom.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { explain } from "../../shared/ui/notices.js";
import { counted, glyph } from "../parts.js";

/**
 * @import { OwnVerdict } from "../../shared/proof/own-check.js"
 * @import { Glyph } from "../parts.js"
 * @import { Replay } from "./replay.js"
 * @typedef {(close: () => void) => Dom.Child} Content
 * @typedef {{ tone: string, picture: Glyph, label: string, title: string, content: Content }} Badge
 */

/** @param {string[]} checked */
const checkList = (checked) =>
  el(
    "ul.checks",
    null,
    checked.map((words) => el("li", null, glyph("check"), words)),
  );

/** @param {Replay} replay */
const proofLink = ({ source, match }) =>
  source.isStored && el("a.btn", { href: `/replays/${match.id}/proof` }, "Is it rigged?");

/**
 * @param {Replay} replay
 * @param {Api.Verdict} verdict The service's.
 * @param {OwnVerdict | string} own This device's, or why there is none.
 * @returns {Badge}
 */
function ofVerdict(replay, verdict, own) {
  const { voided, checked, events } = verdict;
  const here = typeof own === "string" ? null : own;
  const failure = verdict.failure ?? here?.failure;
  const valid = !failure;
  // The service cannot know whose entropy is the reader's.
  const unproven = verdict.unproven.filter(
    (words) => !(here?.kept.entropy && words.includes("their own entropy")),
  );
  const findings = () => [
    proofLink(replay),
    el("h3", null, "Checked on this device"),
    here ? checkList(here.checked.map(({ words }) => words)) : el("p.muted", null, String(own)),
    el("h3", null, "Checked by the service"),
    checkList(checked),
    el("p.muted.small", null, unproven.join(" "), " To rely on nobody, check the export yourself:"),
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
      content: () => [el("p", null, words), findings()],
    };
  }
  if (valid) {
    return {
      tone: "good",
      picture: "shield",
      label: "Verified",
      title: "What was checked",
      content: findings,
    };
  }
  if (replay.isUnsigned) {
    const words = "Anyone can make such a file, so it is no proof that the match was played.";
    return {
      tone: "plain",
      picture: "help",
      label: "Unsigned",
      title: "Nobody has signed this match",
      content: () => [el("p", null, `${failure.reason} ${words}`), checkList(checked)],
    };
  }
  if (failure.part === "signer") {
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
  const sound = Math.min(verdict.valid ? (failure.seq ?? 1) - 1 : events, replay.reel.length);
  /** @type {Content} */
  const content = (close) => [
    el("p.error", null, faultInWords(failure)),
    el(
      "p.muted",
      null,
      verdict.valid
        ? "This device found it. The service says that all is well."
        : "The service found it.",
    ),
    !verdict.valid && checked.length > 0 && checkList(checked),
    proofLink(replay),
    !(replay.source.isStored || verdict.valid) &&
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
const checkHere = ({ source, match }) =>
  source.ownVerdict(match).then(
    (own) => own ?? CANNOT_VERIFY,
    (error) =>
      `Nothing. ${error instanceof SyntaxError ? "It cannot read the file." : explain(error)}`,
  );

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
    unchecked("Checking…", () =>
      el("p", null, "This device and the service are checking the log."),
    );
    try {
      const [verdict, own] = await Promise.all([replay.source.verdict(), checkHere(replay)]);
      set(() => ofVerdict(replay, verdict, own));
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
