// Reporting a player, a match or a chat message to the admins.

import { asPlayer } from "../client/player.js";
import { el } from "../render/dom.js";
import { seatName } from "../render/sentences.js";
import { openDialog } from "./dialogs.js";
import { form, iconButton } from "./forms.js";
import { toast } from "./notices.js";

/** @typedef {{ label: string, about: Omit<Api.NewReport, "reason">, quote?: string }} Subject */

const LONGEST_REASON = 2000;

/**
 * What can be reported at a table. Among bots alone there is nobody to report.
 * @param {Api.View} view
 * @returns {Subject[]}
 */
export function subjectsAt({ id: match, seats, my_seats: own }) {
  const others = [...seats.keys()]
    .filter((seat) => seats[seat].player && !own.includes(seat))
    .map((seat) => ({ label: seatName(seats, seat), about: { match, seat } }));
  return others.length ? [{ label: "This match", about: { match } }, ...others] : [];
}

/** @param {Subject[]} subjects */
export function offerReport(subjects) {
  /** @param {Record<string, string>} typed */
  async function send({ subject = "0", reason }) {
    await asPlayer("POST", "/reports", { ...subjects[Number(subject)].about, reason });
    dialog.close();
    toast("Your report is with the admins. Their ruling will appear on Home.");
  }
  const [{ label, quote }] = subjects;
  const options = subjects.map((each, value) => el("option", { value }, each.label));
  const reason = { name: "reason", rows: 4, maxlength: LONGEST_REASON, dir: "auto" };
  const dialog = openDialog(
    subjects.length > 1 ? "Make a report" : `Report ${label}`,
    form(
      send,
      quote && el("p.quoted", { dir: "auto", tabindex: 0 }, quote),
      el("p.muted", null, "An admin will look into it. Other players are not told who reported."),
      subjects.length > 1 &&
        el(
          "label.field",
          null,
          el("span", null, "About"),
          el("select", { name: "subject" }, options),
        ),
      el(
        "label.field",
        null,
        el("span", null, "What is wrong?"),
        el("textarea", { ...reason, required: true, autofocus: true }),
      ),
      el("button.btn.btn-gold", null, "Send the report"),
    ),
  );
}

/**
 * It is named for the first subject.
 * @param {...Subject} subjects
 */
export function reportButton(...subjects) {
  const node = iconButton("flag", `Report ${subjects[0].label}`, () => offerReport(subjects));
  node.classList.add("report");
  return node;
}
