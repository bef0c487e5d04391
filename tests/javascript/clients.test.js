// What a client developer gets from the OpenAPI document, with each tool at its defaults.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import ts from "typescript";

const EXACT = resolve("finalcard/browser/types/openapi.json"); // `npm run types` writes it
const OFFLINE = { REDOCLY_TELEMETRY: "off", REDOCLY_SUPPRESS_UPDATE_NOTICE: "true" };
const BLOCKS = /^```ts\n(.*?)^```$/gms;
const GUIDE = [...readFileSync("docs/typescript.md", "utf8").matchAll(BLOCKS)]
  .map(([, code]) => code)
  .join("\n");

// [what is wrong, right, wrong, what the compiler says]
const MISTAKES = [
  ["a misspelt problem code", '"stale_turn"', '"stale_trun"', /stale_trun/],
  ["a play with no card", 'card: "gold-skip", ', "", /'card' is missing/],
  ["a card that does not exist", 'card: "gold-skip"', 'card: "gold-10"', /gold-10/],
  ["another event's field", '=== "card_played"', '=== "turn_started"', /'card'/],
  ["another room event's field", '=== "chat"', '=== "member_left"', /text' is possibly/],
  ["another message's data", 'event === "view"', 'event === "message"', /'top'/],
  ["a message that the stream lacks", '["message", "room"]', '["message", "view"]', /"view"/],
];

const folder = mkdtempSync(join(tmpdir(), "finalcard-clients-"));
after(() => rmSync(folder, { recursive: true }));
symlinkSync(resolve("node_modules"), join(folder, "node_modules"));

function run(tool, ...flags) {
  const options = { cwd: folder, encoding: "utf8", env: { ...process.env, ...OFFLINE } };
  const { status, stdout, stderr } = spawnSync(resolve("node_modules/.bin", tool), flags, options);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const DOCUMENT = join(folder, "open.json");
execFileSync("uv", [
  "run",
  "manage.py",
  "spectacular",
  "--format=openapi-json",
  "--file",
  DOCUMENT,
]);
run("openapi-typescript", EXACT, "--output", "finalcard.d.ts");
const sources = [GUIDE, ...MISTAKES.map(([, right, wrong]) => GUIDE.replace(right, wrong))];
const files = sources.map((_source, number) => join(folder, `${number}.mts`));
files.forEach((file, number) => writeFileSync(file, sources[number]));
const program = ts.createProgram(files, {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  types: [],
});
const complaints = (file) =>
  ts
    .getPreEmitDiagnostics(program, program.getSourceFile(file))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))
    .join("\n");

test("the guide's requests compile under strict", () => {
  assert.equal(complaints(files[0]) + complaints(join(folder, "finalcard.d.ts")), "");
});

test("and need no cast", () => {
  const isEscape = (node) =>
    ts.isAssertionExpression(node) ||
    ts.isNonNullExpression(node) ||
    node.kind === ts.SyntaxKind.AnyKeyword;
  const firstEscape = (node) => (isEscape(node) ? node : ts.forEachChild(node, firstEscape));
  const source = program.getSourceFile(files[0]);

  assert.equal(firstEscape(source)?.getText(source), undefined);
  assert.doesNotMatch(GUIDE, /@ts-/);
});

MISTAKES.forEach(([what, , , complaint], number) => {
  test(`${what} does not compile`, () => assert.match(complaints(files[number + 1]), complaint));
});

test("Redocly's recommended rules miss nothing but a licence", () => {
  const { problems } = JSON.parse(run("redocly", "lint", DOCUMENT, "--format=json"));

  assert.deepEqual(
    problems
      .filter(({ ruleId }) => ruleId !== "info-license")
      .map(({ message, location }) => `${location[0].pointer}: ${message}`),
    [],
  );
});
