// Raising a dispute about an event, following those of the match, and reporting it.

import { Problem } from "../../shared/client/api.js";
import { asAnyone } from "../../shared/client/player.js";
import { keptFor } from "../../shared/proof/kept.js";
import { el, fill } from "../../shared/render/dom.js";
import { seatName } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { form } from "../../shared/ui/forms.js";
import { explain, toast } from "../../shared/ui/notices.js";
import { pagedRows, whenWas } from "../../shared/ui/page.js";
import { offerReport, subjectsAt } from "../../shared/ui/reporting.js";
import { counted } from "../parts.js";
import { sentenceAt } from "./caption.js";

/** @import { Replay } from "./replay.js" */

const LOOK_AGAIN_MS = 10_000;
/** @type {Partial<Record<Api.Ruling["outcome"], string>>} */
const OF_THE_MATCH = { voided: "voided the match", reinstate: "reinstated the match" };
/** @type {Partial<Record<Api.Dispute["status"], string>>} */
const STATUS_CHIPS = { open: ".chip-gold", upheld: ".chip-good", voided: ".chip-bad" };

/**
 * @param {Replay} replay
 * @returns {`/matches/${string}/disputes`}
 */
const pathOf = (replay) => `/matches/${replay.match.id}/disputes`;

/** @param {Replay} replay */
export function reportMatch(replay) {
  replay.stop();
  offerReport(subjectsAt(replay.match));
}

/** @param {Replay} replay */
export function offerDispute(replay) {
  replay.stop();
  const { reel, seq, match, view } = replay;
  /** @param {Api.Event} event */
  const option = (event) =>
    el(
      "option",
      { value: event.seq, selected: event.seq === seq },
      `${event.seq}. ${sentenceAt(reel, event.seq)}`,
    );

  /** @param {number} seat */
  const person = (seat) =>
    el("option", { value: seat, selected: seat === view.seat }, seatName(match.seats, seat));

  /** @param {Record<string, string>} values */
  async function send(values) {
    const { receipts = [] } = keptFor(match.id);
    await asAnyone("POST", pathOf(replay), {
      receipt: receipts.find(({ version }) => version >= Number(values.seq)) ?? receipts.at(-1),
      seq: Number(values.seq),
      reason: values.reason,
      seat: values.seat ? Number(values.seat) : undefined,
    });
    dialog.close();
    toast("Your dispute is with the admins.");
    replay.noteDispute();
  }

  const dialog = openDialog(
    "Dispute this event",
    form(
      send,
      el(
        "p.muted",
        null,
        "An admin will look at the log, at any command of yours that was refused, and at this device’s receipt if it has one. The ruling appears under Match.",
      ),
      el(
        "label.field",
        null,
        el("span", null, "Event"),
        el("select", { name: "seq" }, reel.events(...reel.commandAt(seq)).map(option)),
      ),
      match.my_seats.length > 1 &&
        el(
          "label.field",
          null,
          el("span", null, "Raised by"),
          el("select", { name: "seat" }, match.my_seats.map(person)),
        ),
      el(
        "label.field",
        null,
        el("span", null, "What went wrong?"),
        el("textarea", { name: "reason", rows: 4, required: true, autofocus: true }),
      ),
      el("button.btn.btn-gold", null, "Raise the dispute"),
    ),
  );
}

/**
 * @param {Replay} replay
 * @param {Api.Dispute} dispute
 */
function disputeRow(replay, { seq, seat, mine, reason, status, created_at: raisedAt, rulings }) {
  /** @param {Api.Ruling} ruling */
  const ruled = ({ outcome, reason: why, at }) =>
    el(
      "p",
      null,
      el("strong", null, `An admin ${OF_THE_MATCH[outcome] ?? `${outcome} it`}, ${whenWas(at)}. `),
      why ?? "The reason is shown once the match is open.",
    );
  return el(
    "li",
    null,
    el(
      ".row",
      null,
      el(
        "button.btn.btn-small",
        { type: "button", onclick: () => replay.go(seq) },
        `Event ${counted(seq)}`,
      ),
      el(
        "span.muted.small.grow",
        null,
        `${mine ? "You" : seatName(replay.match.seats, seat)}, ${whenWas(raisedAt)}`,
      ),
      el(
        `span.chip${STATUS_CHIPS[status] ?? ""}`,
        null,
        status === "reinstate" ? "reinstated" : status,
      ),
    ),
    reason && el("p", { dir: "auto" }, reason),
    rulings.length ? rulings.map(ruled) : el("p.muted", null, "Waiting for an admin."),
  );
}

/** @param {Replay} replay */
export function createDisputeList(replay) {
  const root = el(".disputes", { hidden: true });
  let drawnAs = "";
  let timer = 0;

  async function refresh() {
    clearTimeout(timer);
    if (!replay.match.my_seats.length) return;
    const heading = el("h2", null, "Disputes");
    try {
      const first = await asAnyone("GET", pathOf(replay));
      root.hidden = !first.results.length;
      if (first.results.some(({ status }) => status === "open")) lookAgain();
      if (drawnAs === JSON.stringify(first.results)) return;
      drawnAs = JSON.stringify(first.results);
      fill(
        root,
        heading,
        pagedRows(
          first,
          (path) => asAnyone("GET", path),
          (dispute) => disputeRow(replay, dispute),
          "",
        ),
      );
    } catch (error) {
      [root.hidden, drawnAs] = [false, ""];
      fill(root, heading, el("p.error", null, explain(error)));
      if (error instanceof Problem && error.mayPass) lookAgain();
    }
  }

  function lookAgain() {
    clearTimeout(timer);
    timer = setTimeout(
      () => (root.checkVisibility() && !document.hidden ? refresh() : lookAgain()),
      LOOK_AGAIN_MS,
    );
  }

  return { root, refresh };
}
