// Checks an export under Node, with the module that the pages use.
//
//   node examples/verify.mjs match.json [--key HEX] [--kept kept.json] [--ledger ledger.json]

import { webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { verify } from "../finalcard/browser/static/shared/proof/verifier.js";

globalThis.crypto ??= webcrypto; // Debian 12's Node 18 does not have it as a global

function read(path) {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    console.error(`${path} cannot be read as UTF-8 JSON: ${error.message}`);
    process.exit(2);
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    key: { type: "string", multiple: true },
    kept: { type: "string" },
    ledger: { type: "string" },
  },
});
const { valid, checked, failure, voided } = await verify(read(positionals[0] ?? "match.json"), {
  keys: values.key?.map((key) => key.toLowerCase()),
  kept: values.kept && read(values.kept),
  ledger: values.ledger && read(values.ledger),
});

if (!valid) {
  console.error(`It fails. ${failure.seq ? `Event ${failure.seq}: ` : ""}${failure.reason}`);
  process.exit(1);
}
for (const { words } of checked) console.log(`- ${words}`);
if (voided) console.log("The ledger says that an admin voided it.");
if (!values.key) console.log("The signer is unchecked: pass --key with one from /api/v1/keys.");
console.log("The rules and the bots are unchecked: `finalcard verify` does those.");
