// Hearing back from the admins: their rulings, and the player's own disputes, reports and appeals.

import { request } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { APPEALABLE, appealButton } from "../../shared/ui/appealing.js";
import { button } from "../../shared/ui/forms.js";
import { pagedRows, panel, whenWas } from "../../shared/ui/page.js";

const SHOWN = 3;
const KEPT_BACK = "The reason is shown once the match is open.";

/** @type {Record<Api.RulingNotice["outcome"], string>} */
const DONE = {
  dismissed: "was dismissed",
  upheld: "was upheld",
  voided: "led to the match being voided",
  reinstate: "led to the match being reinstated",
  muted: "You were muted",
  unmuted: "Your mute was lifted",
  banned: "You were banned",
  unbanned: "Your ban was lifted",
  name_reset: "Your name was reset",
  name_restored: "Your name was restored",
};

/** @type {Record<Api.Report["status"], [string, string]>} */
const STATUSES = {
  open: ["Waiting", ".chip-gold"],
  dismissed: ["Dismissed", ""],
  upheld: ["Upheld", ".chip-good"],
  voided: ["Match voided", ".chip-bad"],
  reinstate: ["Match reinstated", ".chip-good"],
};

/** @param {string | null} until */
export const lasting = (until) =>
  until
    ? `until ${new Date(until).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" })}`
    : "for good";

/** @param {Api.RulingNotice} ruling */
function headline({ about, outcome, until }) {
  if (about === "match")
    return `A match of yours was ${outcome === "voided" ? "voided" : "reinstated"}`;
  if (about !== "you") return `Your ${about} ${DONE[outcome]}`;
  return ["muted", "banned"].includes(outcome)
    ? `${DONE[outcome]} ${lasting(until)}`
    : DONE[outcome];
}

/**
 * @param {string | null} match
 * @param {number} [at]
 */
const replayLink = (match, at) =>
  match && el("a.btn.btn-small", { href: `/replays/${match}${at ? `?at=${at}` : ""}` }, "Replay");

/** @param {string} words */
const written = (words) => el("p.written", { dir: "auto" }, words);

/** @param {Api.RulingNotice} ruling */
function rulingRow(ruling) {
  const words = [
    el("strong", null, headline(ruling)),
    written(ruling.reason ?? KEPT_BACK),
    el("small", null, whenWas(ruling.at)),
  ];
  const against = /** @type {Api.Appeal["against"]} */ (ruling.outcome);
  const appeal = ruling.can_appeal && appealButton({ against, match: ruling.match });
  return el("li", null, el(".grow", null, words), appeal, replayLink(ruling.match));
}

/** @typedef {Api.Dispute | Api.Report | Api.Appeal} Matter */

/** @param {Matter} matter */
function titleOf(matter) {
  if ("against" in matter) return `Appeal against ${APPEALABLE[matter.against]}`;
  if (!("kind" in matter)) return `Dispute of event ${matter.seq}`;
  if (matter.kind === "match") return "Report of a match";
  const who = matter.name ? el("bdi", null, matter.name) : "an erased player";
  return [matter.kind === "message" ? "Report of a message from " : "Report of ", who];
}

/** @param {Matter} matter */
export function matterRow(matter) {
  const [status, tone] = STATUSES[matter.status];
  const latest = matter.rulings.at(-1);
  const words = [
    el("strong", null, titleOf(matter)),
    " ",
    el(`span.chip${tone}`, null, status),
    el("small.written", { dir: "auto" }, matter.reason),
    latest && el("p.written", null, "The admin: ", el("bdi", null, latest.reason ?? KEPT_BACK)),
    el("small", null, whenWas(matter.created_at)),
  ];
  const at = "mine" in matter ? matter.seq : undefined;
  return el("li", null, el(".grow", null, words), replayLink(matter.match, at));
}

/** @typedef {Awaited<ReturnType<typeof hearBack>>} Heard */

export async function hearBack() {
  const [news, disputes, reports, appeals] = await Promise.all([
    mine(`/me/rulings?new=true&limit=${SHOWN}`),
    mine(`/me/disputes?limit=${SHOWN}`),
    mine(`/me/reports?limit=${SHOWN}`),
    mine(`/me/appeals?limit=${SHOWN}`),
  ]);
  return { news, disputes, reports, appeals };
}

/**
 * The rulings that the player has not yet acknowledged, on any device.
 * @param {Heard} heard
 */
export function newRulings({ news }) {
  if (!news?.results.length) return null;
  async function acknowledge() {
    await request("POST", "/me/rulings/read", { through: news.results[0].id });
    root.remove();
    document.querySelector("h1")?.focus({ preventScroll: true });
  }
  const root = panel(
    news.results.length > 1 ? "New rulings" : "A new ruling",
    pagedRows(news, mine, rulingRow),
    el(
      ".row",
      null,
      el("p.muted.small.grow", null, "Rulings stay in your record."),
      button(".btn-small", acknowledge, "Got it"),
    ),
  );
  root.classList.add("new-rulings");
  return root;
}

/**
 * Of the latest disputes, reports and appeals, those that no admin has yet ruled on.
 * @param {Heard} heard
 */
export const waitingRows = ({ disputes, reports, appeals }) =>
  [...(disputes?.results ?? []), ...(reports?.results ?? []), ...(appeals?.results ?? [])]
    .filter(({ status }) => status === "open")
    .sort((one, other) => other.created_at.localeCompare(one.created_at))
    .slice(0, 2)
    .map((matter) => el("li", null, el("a.grow", { href: "#/record" }, titleOf(matter))));

/**
 * @param {Heard} heard
 * @param {Api.Page<Api.RulingNotice> | null} rulings
 */
export const allDealings = ({ disputes, reports, appeals }, rulings) => [
  rulings?.results.length > 0 && panel("Rulings", pagedRows(rulings, mine, rulingRow)),
  disputes?.results.length > 0 && panel("Your disputes", pagedRows(disputes, mine, matterRow)),
  reports?.results.length > 0 && panel("Your reports", pagedRows(reports, mine, matterRow)),
  appeals?.results.length > 0 && panel("Your appeals", pagedRows(appeals, mine, matterRow)),
];
