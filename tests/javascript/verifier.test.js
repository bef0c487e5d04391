// The pages' verifier, under Node: the published vectors, RFC 6962's, and every release's exports.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { webcrypto } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import {
  canVerify,
  rootFrom,
  verify,
} from "../../finalcard/browser/static/shared/proof/verifier.js";

globalThis.crypto ??= webcrypto;

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const { keys, cases } = read("docs/vectors/verdicts.json");

test("Node can run it", async () => assert.ok(await canVerify()));

for (const {
  name,
  export: file,
  failure,
  kept,
  ledger,
  voided,
  needs_rules: needsRules,
} of cases) {
  test(`the vector ${name}`, async () => {
    const verdict = await verify(read(`docs/vectors/${file}`), { keys, kept, ledger });
    const found = verdict.failure;
    if (voided !== undefined) assert.equal(verdict.voided, voided);
    const expected = needsRules ? null : failure;
    assert.deepEqual(found && { part: found.part, seq: found.seq }, expected, found?.reason);
  });
}

test("RFC 6962's inclusion proofs lead to its roots, and from no other place", async () => {
  const { leaves, roots, inclusion } = read("tests/proofs/rfc6962.json");
  for (const { index, size, proof } of inclusion) {
    const leaf = Buffer.from(leaves[index], "hex");
    assert.equal(await rootFrom(leaf, index, size, proof), roots[size]);
    assert.notEqual(await rootFrom(leaf, index + 1, size, proof), roots[size]);
  }
});

test("each release's exports pass", async () => {
  const releases = readdirSync("tests/releases").filter((name) => /^\d/.test(name));
  assert.ok(releases.length > 0);
  for (const release of releases)
    for (const name of ["final_card", "ono", "scuffed", "branch"])
      assert.equal((await verify(read(`tests/releases/${release}/${name}.json`))).failure, null);
});

test("what is no export fails, and does not throw", async () => {
  const plain = read("docs/vectors/plain.json");
  const changes = [
    { events: [] },
    { events: [null] },
    { events: plain.events.map((event) => ({ ...event, note: "no hash covers this" })) },
    { format: "finalcard-match/2" },
    { seed: `${plain.seed}0` },
  ];
  for (const file of [null, {}, ...changes.map((change) => ({ ...plain, ...change }))])
    assert.equal((await verify(file)).valid, false);
  assert.equal((await verify(plain, { ledger: null })).valid, false);
});

test("damage to the reader's own files is named as such", async () => {
  const { kept } = cases.find(({ name }) => name === "blind");
  const file = read("docs/vectors/blind.json");
  const events = file.events.map((event) => ({ ...event, at: event.at.replace("Z", "+00:00") }));
  assert.match((await verify({ ...file, events })).failure.reason, /time is not in the form/);
  const { failure } = await verify(file, { kept: { ...kept, seat: "N/A" } });
  assert.match(failure.reason, /kept entropy is not well formed/);
});

test("another match's files are no evidence against the service", async () => {
  const file = read("docs/vectors/blind.json");
  const { ledger } = cases.find(({ name }) => name === "plain");
  const { kept } = cases.find(({ name }) => name === "room");
  const faultWith = async (evidence) => (await verify(file, evidence)).failure;
  for (const evidence of [
    { ledger },
    { ledger: { ...ledger, match: "other" } },
    { ledger: { ...ledger, checkpoint: ledger.checkpoint.replace("—", "ΓÇö") } },
    { kept: { ...kept, commitment: "00".repeat(32) } },
    { kept: { ...kept, match: "other" } },
  ])
    assert.equal((await faultWith(evidence)).isMixUp, true);
  const replaced = await faultWith({ ledger: { ...ledger, match: file.match } });
  assert.deepEqual([replaced.isMixUp, /replaced/.test(replaced.reason)], [undefined, true]);
});

test("a switched bot is named in a player's words", async () => {
  const { kept } = cases.find(({ name }) => name === "another-bot");
  const { failure } = await verify(read("docs/vectors/blind.json"), { kept });
  assert.match(failure.reason, /^It has “human, \w+” for seats, where you had “human, expert”\.$/);
});

test("the example's exit status is the verdict", () => {
  const run = (name, ...options) =>
    spawnSync(process.execPath, ["examples/verify.mjs", `docs/vectors/${name}.json`, ...options], {
      encoding: "utf8",
    });
  assert.equal(run("blind").status, 0);
  assert.equal(run("seed-chosen").status, 1);
  assert.equal(run("blind", "--kept", "package.json").status, 1);
  assert.match(run("seed-chosen").stderr, /so it was chosen/);
});
