// The page at /replays/ID/proof: "Is it rigged?", answered in plain words for one match.

import { API, Problem, pause } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { evidenceFor, keptFor } from "../../shared/proof/kept.js";
import { checkMatch, publicKeys } from "../../shared/proof/own-check.js";
import { canVerify, isGenuine } from "../../shared/proof/verifier.js";
import { el } from "../../shared/render/dom.js";
import { glyph, homeLink, replayPath, show, showFailure, showNotice } from "../parts.js";
import { QUESTIONS } from "./answers.js";
import { lastRestore } from "./restore.js";

/**
 * @import { Kept } from "../../shared/proof/verifier.js"
 * @import { Answer, Checks } from "./answers.js"
 */

const TITLE = "Is it rigged?";
const REINSTATED =
  "An admin voided this match and later reinstated it, so its result stands. The public ledger has both.";
const RESTORED = "The service was restored or moved";
const LEDGER_WAITS_MS = [1500, 3000, 6000, 12_000];
const FOLLOW_MS = 5000;
const PICTURES = /** @type {const} */ ({ good: "check", bad: "alert", open: "help" });
const LIMITS = [
  "The service sees every hand, and could have told a player.",
  "It could refuse to start a match whose deal it did not like.",
  "This page comes from the service too. To trust nothing of ours, run the checks on a computer of your own.",
];

const id = location.pathname.split("/")[2].toLowerCase();
const replayLink = () => el("a.btn", { href: replayPath(id) }, glyph("play"), "Replay");

/** @param {Kept} kept */
function keptLink(kept) {
  if (!kept.entropy && !kept.receipts?.length) return null;
  const href = URL.createObjectURL(new Blob([JSON.stringify(kept, null, 1)]));
  return el("a.btn", { href, download: "kept.json" }, glyph("download"), "What this device kept");
}

/** @param {string} question @param {Answer} found */
const answerCard = (question, { tone, answer, why, by }) =>
  el(
    "li.panel.answer",
    { "data-tone": tone },
    glyph(PICTURES[tone]),
    el(
      ".stack",
      null,
      el("h2", null, question),
      el("p", null, el("strong", null, answer), " ", why),
      by && el("p.muted.small", null, by),
    ),
  );

/** @param {Checks} checks */
function ownMachine({ view, own, keys }) {
  const saved = keptLink(own?.kept ?? evidenceFor(view));
  /** @type {(route: string, file: string, words: string) => HTMLElement} */
  const download = (route, file, words) =>
    el(
      "a.btn",
      { href: `${API}/matches/${id}/${route}`, download: file },
      glyph("download"),
      words,
    );
  const command = [
    `finalcard verify finalcard-${id}.json --ledger ledger.json`,
    ...(saved ? ["--kept kept.json"] : []),
    ...keys.map((key) => `--key ${key}`),
  ].join(" ");
  return el(
    "section.panel.stack",
    null,
    el("h2", null, "Check it yourself"),
    el("p", null, "Save these. With your own copy of Final Card, this runs every check offline."),
    el(
      ".row.files",
      null,
      download("export", `finalcard-${id}.json`, "The match"),
      download("ledger", "ledger.json", "Its ledger proof"),
      saved,
    ),
    el("code.raw.hex", null, command),
  );
}

/** @param {Checks} checks @param {string | null} restore */
function draw(checks, restore) {
  const { view, own, service } = checks;
  const answers = QUESTIONS.map(([question, answer]) => answerCard(question, answer(checks)));
  const hasFailed = Boolean(own?.failure || service.failure);
  const verdict = hasFailed
    ? el(
        "p.error",
        { role: "alert" },
        "This match fails a check. Save the files below as evidence.",
      )
    : el("p", { role: "status" }, "No check found anything wrong. Here is what each one shows.");
  const names = view.seats.map(({ name }, seat) => [seat > 0 && " · ", el("bdi", null, name)]);
  show(
    TITLE,
    el(
      ".proof.stack",
      null,
      el("header.stack", null, el("h1", null, TITLE), el("p.muted.small", null, names), verdict),
      view.voided && el("p", null, "An admin voided this match, so its result does not stand."),
      !view.voided && own?.wasReinstated && el("p", null, REINSTATED),
      el("ul.answers", null, answers),
      restore && el("section.panel.stack", null, el("h2", null, RESTORED), el("p", null, restore)),
      el(
        "section.panel.stack",
        null,
        el("h2", null, "What no check can show"),
        el(
          "ul.limits",
          null,
          LIMITS.map((words) => el("li", null, words)),
        ),
      ),
      ownMachine(checks),
      el("nav.row", { "aria-label": "Elsewhere" }, replayLink(), homeLink()),
    ),
  );
}

/** @param {Api.View} view */
function showClosed(view) {
  const until = view.daily
    ? "the match has ended, and its day too, at midnight UTC"
    : "the match ends";
  const kept = evidenceFor(view);
  const words = `The seed would give away every hand, so it stays secret until ${until}. This page checks it then.`;
  const keeping = kept.entropy ? "the random numbers that it added to the seed" : "signed receipts";
  const own = keptLink(kept) && el("p.muted", null, `Meanwhile this device keeps ${keeping}.`);
  showNotice("lock", TITLE, el("p.muted", null, words), own, replayLink(), homeLink());
}

/** A match that the service signed for, and now denies. */
async function showDenied() {
  const kept = keptFor(id);
  const [receipt] = kept.receipts ?? [];
  if (!receipt || !(await canVerify()) || !(await isGenuine(receipt, await publicKeys())))
    return false;
  const words = [
    "The service says that there is no such match, but this device has a receipt for it that the service signed. It was deleted, or lost when a backup was restored.",
    (await lastRestore()) ?? "The service’s ledger tells of no restore.",
  ].map((text) => el("p", null, text));
  showNotice("alert", "This match has vanished", ...words, keptLink(kept), homeLink());
  return true;
}

async function open() {
  const latest = () => asAnyone("GET", `/matches/${id}`);
  let view = await latest();
  if (view.seed === null) showClosed(view);
  while (view.seed === null) {
    await pause(FOLLOW_MS);
    if (!document.hidden) view = await latest();
  }
  showNotice("shield", TITLE, el("progress", { "aria-label": "Checking the match" }));
  const asked = asAnyone("GET", `/matches/${id}/verification`);
  const checks = /** @type {const} */ ([checkMatch(view), asked, publicKeys(), lastRestore()]);
  let [own, service, keys, restore] = await Promise.all(checks);
  draw({ view, own, service, keys }, restore);
  for (const wait of LEDGER_WAITS_MS) {
    if (!own?.valid || own.isEntered) return;
    await pause(wait);
    try {
      own = await checkMatch(view);
    } catch (error) {
      if (!(error instanceof Problem && error.mayPass)) throw error; // the answers so far stand
    }
    if (own.isEntered || own.failure) draw({ view, own, service, keys }, restore);
  }
}

open()
  .catch(async (error) => {
    if (!(error instanceof Problem && error.status === 404 && (await showDenied()))) throw error;
  })
  .catch(showFailure);
