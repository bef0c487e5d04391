// Runs the verifier on a match of this service, with whatever this device kept.

import { request } from "../client/api.js";
import { awaited } from "../client/readiness.js";
import { evidenceFor, keptFor } from "./kept.js";
import { canVerify, verify } from "./verifier.js";

/**
 * @import { Kept, Verdict } from "./verifier.js"
 * @typedef {Verdict & { file: Api.ExportFile, kept: Kept, isEntered: boolean, wasReinstated?: boolean }} OwnVerdict
 */

export const CANNOT_VERIFY =
  "This browser cannot run the checks itself. That takes HTTPS, and a version from 2025 or later.";

/** @type {Verdict["failure"]} */
const ANOTHER_LOG = {
  part: "chain",
  seq: null,
  reason: "The log that the service exports is not the one that it shows.",
};

// With no token, the service cannot show one log to a player and another to everyone else so easily.
/** @type {Api.Get} */
const publicly = (path) => request("GET", path, undefined, { anonymous: true });

export const publicKeys = async () =>
  (await publicly("/keys")).results.map(({ public_key: key }) => key);

/**
 * Null if this browser cannot check. The match must be open.
 * @param {Api.View} view
 * @returns {Promise<OwnVerdict | null>}
 */
export async function checkMatch(view) {
  if (!(await awaited(canVerify()))) return null;
  const [file, keys, answer] = await Promise.all([
    publicly(`/matches/${view.id}/export`),
    publicKeys(),
    publicly(`/matches/${view.id}/ledger`),
  ]);
  const start = /** @type {{ commitment?: string }} */ (file.events[0]?.data);
  const kept = evidenceFor(view, start?.commitment);
  const isEntered = answer.leaves.some(({ leaf }) => leaf.startsWith("match "));
  // The table showed the view's id, seed and hash, so the file is held to those and not to its own.
  const shown = { ...file, match: view.id, seed: view.seed };
  const verdict = await awaited(
    verify(shown, { keys, kept, ledger: isEntered ? { ...answer, match: view.id } : undefined }),
  );
  const isShown = /** @type {{ hash?: string }} */ (file.events.at(-1))?.hash === view.hash;
  const other = verdict.valid && !isShown && { valid: false, failure: ANOTHER_LOG };
  const wasReinstated =
    verdict.voided === false && answer.leaves.some(({ leaf }) => leaf.startsWith("reinstate "));
  return { ...verdict, ...other, file, kept, isEntered, wasReinstated };
}

/**
 * The same for a file, which may be another service's, and so has no ledger here.
 * @param {Api.ExportFile} file
 * @returns {Promise<OwnVerdict | null>}
 */
export async function checkFile(file) {
  if (!(await awaited(canVerify()))) return null;
  const kept = { receipts: keptFor(file.match).receipts };
  const verdict = await awaited(verify(file, { keys: await publicKeys(), kept }));
  return { ...verdict, file, kept, isEntered: false };
}

/** @param {{ seq: number | null, reason: string }} failure */
export const faultInWords = ({ seq, reason }) =>
  seq ? `Event ${seq.toLocaleString("en-GB")}: ${reason}` : reason;
