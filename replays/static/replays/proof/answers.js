// The questions behind "Is it rigged?", each answered from the checks that ran.

import { serviceNow } from "../../shared/client/api.js";
import { CANNOT_VERIFY, faultInWords } from "../../shared/proof/own-check.js";
import { dayName } from "../parts.js";

/**
 * @import { OwnVerdict } from "../../shared/proof/own-check.js"
 * @typedef {{ view: Api.View, own: OwnVerdict | null, service: Api.Verdict, keys: string[] }} Checks
 * @typedef {Pick<Api.View, "daily" | "parent" | "practice"> & { seats: { kind: string }[] }} Start
 * @typedef {{ tone: "good" | "bad" | "open", answer: string, why: string, by?: string }} Answer
 */

const ENTERED_WITHIN_MS = 3600_000;
const HERE = "Checked on this device";
const THERE = "Checked by the service";

/** @type {(tone: Answer["tone"]) => (answer: string, why: string, by?: string) => Answer} */
const toned = (tone) => (answer, why, by) => ({ tone, answer, why, by });
const [good, bad, open] = [toned("good"), toned("bad"), toned("open")];
const NOT_REACHED = open("Not checked.", "The checks stopped at the fault that is shown here.");

/**
 * The failure in one of `parts`, if this device or the service found one.
 * @param {Checks} checks
 * @param {string[]} parts
 * @param {string} answer
 */
function failed({ own, service }, parts, answer) {
  if (parts.includes(own?.failure?.part)) return bad(answer, faultInWords(own.failure), HERE);
  if (parts.includes(service.failure?.part))
    return bad(answer, faultInWords(service.failure), THERE);
  return null;
}

/** @type {(checks: Checks, part: string) => boolean} */
const passedHere = ({ own }, part) => own?.checked.some((found) => found.part === part);

/** @type {(checks: Checks) => Answer} */
function deal(checks) {
  const { view, own, service } = checks;
  const fault = failed(checks, ["seed"], "It could have.");
  if (fault) return fault;
  if (own ? !passedHere(checks, "shuffles") : !service.valid) return NOT_REACHED;
  // The log that this device checked, since the view is only the service's word.
  const start = /** @type {Start} */ (own?.file.events[0].data ?? view);
  if (start.daily) {
    const same = passedHere(checks, "ledger")
      ? `The public ledger has this very seed for ${dayName(start.daily)}. Anyone who watches it would see a second one.`
      : "Whether everyone got the same one has not been checked here.";
    return open("It could have.", `The service draws the Daily seed alone. ${same}`);
  }
  if (start.parent)
    return open("See the original.", "It was played on from another match, with its deals.");
  if (start.practice)
    return open("It was chosen.", "Whoever makes a practice match may pick its seed or its cards.");
  if (own ? !passedHere(checks, "seed") : !service.blind)
    return open(
      "It could have.",
      "Its log has no random numbers from a player’s client, so all that it shows is that the seed was fixed before the deal.",
    );
  if (!own?.kept.entropy) {
    const whose = own
      ? "This device added none of them, so only a player who did can be sure that they are real."
      : CANNOT_VERIFY;
    const why = `The seed mixes a secret that the service fixed beforehand with players’ random numbers. ${whose}`;
    return open("Not if the players are real.", why, own ? HERE : THERE);
  }
  const mixed =
    "The service fixed its secret first. Then this device added random numbers of its own, and every shuffle follows from the two.";
  const people = start.seats.filter(({ kind }) => kind === "human").length;
  if (!own.kept.room) return good("No.", mixed, HERE);
  if (people === 1) return good("No.", `${mixed} So does who sat where.`, HERE);
  const catches =
    "It would have needed the last player to add numbers on its side, or to add some in the name of a player who sent none.";
  return good("Not by itself.", `${mixed} So does who sat where. ${catches}`, HERE);
}

/** @type {(checks: Checks) => Answer} */
function settings(checks) {
  const fault = failed(checks, ["asked"], "It is not the match that you chose.");
  if (fault) return fault;
  const { own } = checks;
  if (!own) return open("Not checked.", CANNOT_VERIFY);
  if (passedHere(checks, "asked")) {
    const those = own.kept.room ? "the room showed this device" : "this device asked for";
    return good("No.", `The rules, the bots’ levels and the seats are those that ${those}.`, HERE);
  }
  if (own.kept.asked) return NOT_REACHED;
  const why = own.kept.room
    ? "This device did not see the room as it stood at the start. The host may have changed it at the last moment."
    : "This device kept no choice of rules or bots for this match.";
  return open("Not checked.", why);
}

/** @type {(checks: Checks) => Answer} */
function cards(checks) {
  const fault = failed(checks, ["rules"], "Something is wrong.");
  if (fault) return fault;
  if (!checks.service.valid) return NOT_REACHED;
  const isHere = passedHere(checks, "shuffles");
  const why =
    "Every card came off the pile in the order that the seed gives, and every move kept the rules.";
  return good("No.", why, isHere ? "Cards checked on this device, rules by the service" : THERE);
}

/** @type {(checks: Checks) => Answer} */
function bots(checks) {
  const fault = failed(checks, ["bots"], "One did not play by its own method.");
  if (fault) return fault;
  if (!checks.service.valid) return NOT_REACHED;
  const moves = checks.service.bot_moves;
  if (moves === null) return open("Not checked.", "Its bots are of a later release than this.");
  if (moves === 0) return good("No bot moved.", "People made every move.", THERE);
  const why = `Each move by a bot or the timer was worked out again from only what that seat could see, and all ${moves.toLocaleString("en-GB")} came out the same.`;
  return good("No.", why, THERE);
}

/** @type {(checks: Checks) => Answer} */
function record(checks) {
  const fault = failed(
    checks,
    ["chain", "ending", "signature", "signer", "receipt"],
    "It may have.",
  );
  if (fault) return fault;
  if (!checks.own) return open("The service says not.", CANNOT_VERIFY, THERE);
  if (!passedHere(checks, "signature")) return NOT_REACHED;
  if (!passedHere(checks, "receipt"))
    return open(
      "Not by anyone but the service.",
      "The log is whole, and signed. The service could have signed a new one, and this device kept no receipt that would show it.",
      HERE,
    );
  const last = Math.max(...checks.own.kept.receipts.map(({ version }) => version));
  const reach = last < checks.view.version ? `, up to event ${last.toLocaleString("en-GB")}` : "";
  const why = `The log is signed, and agrees with the signed receipts that this device kept${reach}.`;
  return good("No.", why, HERE);
}

/** @type {(checks: Checks) => Answer} */
function ledger(checks) {
  const fault = failed(checks, ["ledger"], "The ledger disagrees with it.");
  if (fault) return fault;
  if (!checks.own) return open("Not checked.", CANNOT_VERIFY);
  if (checks.own.failure) return NOT_REACHED;
  if (!checks.own.isEntered) {
    const due = "A match should be entered a few seconds after its end.";
    return serviceNow() - Date.parse(checks.own.file.events.at(-1).at) > ENTERED_WITHIN_MS
      ? open("It could.", `${due} This one ended over an hour ago, and has been left out.`, HERE)
      : open("It is not in the ledger yet.", due);
  }
  const why =
    "It is in a public ledger that can only grow. Anyone who watches it would see a change.";
  return good("Not unnoticed.", why, HERE);
}

/** @type {[string, (checks: Checks) => Answer][]} */
export const QUESTIONS = [
  ["Did the service pick the deal?", deal],
  ["Were the rules or the bots switched?", settings],
  ["Was a card swapped, or a rule bent?", cards],
  ["Did a bot peek?", bots],
  ["Was the record changed afterwards?", record],
  ["Could this match be made to vanish?", ledger],
];
