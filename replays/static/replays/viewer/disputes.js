// Raising a dispute about an event, and following those of the match.

import { asAnyone } from "../../shared/client/player.js";
import { el, fill } from "../../shared/render/dom.js";
import { seatName } from "../../shared/render/sentences.js";
import { openDialog } from "../../shared/ui/dialogs.js";
import { form } from "../../shared/ui/forms.js";
import { explain, toast } from "../../shared/ui/notices.js";
import { pagedRows, whenWas } from "../../shared/ui/page.js";
import { counted } from "../parts.js";
import { sentenceAt } from "./caption.js";

const LOOK_AGAIN_MS = 10_000;
const STATUS_CHIPS = { open: ".chip-gold", upheld: ".chip-good", voided: ".chip-bad" };

const pathOf = (replay) => `/matches/${replay.match.id}/disputes`;

export function offerDispute(replay) {
  replay.stop();
  const { reel, seq, match, view } = replay;
  const option = (event) =>
    el("option", { value: event.seq, selected: event.seq === seq }, `${event.seq}. ${sentenceAt(reel, event.seq)}`);

  async function send(values) {
    const seat = match.my_seats.includes(view.seat) ? view.seat : undefined;
    await asAnyone("POST", pathOf(replay), { seq: Number(values.seq), reason: values.reason, seat });
    dialog.close();
    toast("Your dispute is with the admins.");
    replay.noteDispute();
  }

  const dialog = openDialog(
    "Dispute this event",
    form(
      send,
      el("p.muted", null, "An admin will look at the log, and at any command of yours that was refused. The ruling appears under Match."),
      el("label.field", null, el("span", null, "Event"), el("select", { name: "seq" }, reel.events(...reel.commandAt(seq)).map(option))),
      el("label.field", null, el("span", null, "What went wrong?"), el("textarea", { name: "reason", rows: 4, required: true, autofocus: true })),
      el("button.btn.btn-gold", null, "Raise the dispute"),
    ),
  );
}

function disputeRow(replay, { seq, seat, mine, reason, status, created_at: raisedAt, rulings }) {
  const ruled = ({ outcome, reason: why, at }) =>
    el("p", null, el("strong", null, `An admin ${outcome === "voided" ? "voided the match" : `${outcome} it`}, ${whenWas(at)}. `), why ?? "The reason is shown once the match is open.");
  return el(
    "li",
    null,
    el(
      ".row",
      null,
      el("button.btn.btn-small", { type: "button", onclick: () => replay.go(seq) }, `Event ${counted(seq)}`),
      el("span.muted.small.grow", null, `${mine ? "You" : seatName(replay.match.seats, seat)}, ${whenWas(raisedAt)}`),
      el(`span.chip${STATUS_CHIPS[status] ?? ""}`, null, status),
    ),
    reason && el("p", { dir: "auto" }, reason),
    rulings.length ? rulings.map(ruled) : el("p.muted", null, "Waiting for an admin."),
  );
}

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
      fill(root, heading, pagedRows(first, (path) => asAnyone("GET", path), (dispute) => disputeRow(replay, dispute), ""));
    } catch (error) {
      [root.hidden, drawnAs] = [false, ""];
      fill(root, heading, el("p.error", null, explain(error)));
      if (error.mayPass) lookAgain();
    }
  }

  function lookAgain() {
    clearTimeout(timer);
    timer = setTimeout(() => (root.checkVisibility() && !document.hidden ? refresh() : lookAgain()), LOOK_AGAIN_MS);
  }

  return { root, refresh };
}
