// Checks an export under Node, with the module that the pages use.
//
//   node examples/verify.mjs match.json [--key HEX] [--kept kept.json] [--ledger ledger.json]

import { webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { verify } from "../finalcard/browser/static/shared/proof/verifier.js";

globalThis.crypto ??= webcrypto; // Debian 12's Node 18 does not have it as a global

function refuse(words) {
  console.error(words);
  process.exit(2);
}

function read(path) {
  try {
    const bytes = readFileSync(path);
    const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]]; // by its byte-order mark
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    refuse(`${path} cannot be read as JSON: ${error.message}`);
  }
}

/** What a client kept, or one receipt, or a list of them. */
function readKept(path) {
  const kept = read(path);
  const isWhole = kept?.receipts || kept?.entropy || kept?.commitment || kept?.asked;
  const found = isWhole ? kept : { receipts: [kept].flat() };
  if (!(found.receipts?.length || found.entropy || found.commitment || found.asked))
    refuse(`${path} holds no receipt, and nothing else to check a match against.`);
  return found;
}

function given() {
  const text = { type: "string" };
  const options = { key: { ...text, multiple: true }, kept: text, ledger: text };
  try {
    return parseArgs({ allowPositionals: true, options });
  } catch (error) {
    refuse(error.message);
  }
}

const { values, positionals } = given();
if (positionals.length !== 1) refuse("Give one export: node examples/verify.mjs match.json");
const { valid, checked, failure, voided } = await verify(read(positionals[0]), {
  keys: values.key?.map((key) => key.trim().toLowerCase()),
  kept: values.kept === undefined ? undefined : readKept(values.kept),
  ledger: values.ledger === undefined ? undefined : read(values.ledger),
});

if (!valid) {
  const event = failure.seq ? ` Event ${failure.seq}:` : "";
  const outcome = failure.isMixUp ? "The check could not be made." : `It fails.${event}`;
  console.error(`${outcome} ${failure.reason}`);
  process.exit(1);
}
for (const { words } of checked) console.log(`- ${words}`);
if (voided) console.log("The ledger says that an admin voided it.");
if (!values.key) console.log("The signer is unchecked: pass --key with one from /api/v1/keys.");
console.log("The rules and the bots are unchecked: `finalcard verify` does those.");
