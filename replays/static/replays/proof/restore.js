// What the ledger's origin says of the service's last restore.

import { request } from "../../shared/client/api.js";
import { dayName } from "../parts.js";

const CONTINUED = /\/(\d{4})(\d\d)(\d\d)T\d{6}Z-\w+\/after\/[\w-]+\/(\d+)\//;

/** In plain words, or null if there has been none. A key is named for the origin. */
export async function lastRestore() {
  const { results } = await request("GET", "/keys", undefined, { anonymous: true });
  const [, year, month, day, size] = CONTINUED.exec(results[0].verifier_key) ?? [];
  if (!size) return null;
  const kept = size === "1" ? "entry" : `${Number(size).toLocaleString("en-GB")} entries`;
  return `The service says that by ${dayName(`${year}-${month}-${day}`)} its database had been restored from a backup, or moved. Its ledger kept its first ${kept}, and went on under a new name. Any play that the saved copy lacked was lost, and receipts for that play no longer hold.`;
}
