// Proves that the checks can fail: each mistake is made in a copy of the real code, and must be caught.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";

const SHARED = "finalcard/browser/static/shared";
const TABLE = "finalcard/table/static/table";
const REPLAYS = "replays/static/replays";

// [what is wrong, file, right, wrong]
const MISSPELT = [
  ["a view's field", `${SHARED}/render/table.js`, "view.draw_pile", "view.drawpile"],
  ["an event's field", `${TABLE}/game/recap.js`, "data.target", "data.targit"],
  ["another event's field", `${TABLE}/game/popups.js`, "data.catcher", "data.accused"],
  ["an event's type", `${REPLAYS}/reel.js`, '=== "round_dealt"', '=== "round_delt"'],
  ["an answer's field", `${REPLAYS}/viewer/branch.js`, "branch.id", "branch.match"],
  ["a request's field", `${REPLAYS}/viewer/disputes.js`, "reason: values", "raeson: values"],
  ["a route", `${REPLAYS}/open-match.js`, "/verification`", "/verifications`"],
];
// [what is wrong, file, the import that is added]
const CROSSINGS = [
  ["shared imports the table", `${SHARED}/ui/page.js`, "../../table/game/sounds.js"],
  ["shared imports the replays", `${SHARED}/ui/forms.js`, "../../replays/reel.js"],
  ["the replays import the table", `${REPLAYS}/parts.js`, "../table/game/sounds.js"],
  ["the desk imports the table", "desk/static/desk/evidence.js", "../table/main.js"],
  ["the table imports the replays", `${TABLE}/main.js`, "../replays/reel.js"],
];

function reportsOnMistakes() {
  const copy = mkdtempSync(join(tmpdir(), "finalcard-mistakes-"));
  const edit = (file, change) =>
    writeFileSync(join(copy, file), change(readFileSync(file, "utf8")));
  const run = (tool, ...flags) => {
    const options = { cwd: copy, encoding: "utf8" };
    const { stdout, stderr } = spawnSync(resolve("node_modules/.bin", tool), flags, options);
    return (stdout + stderr).split("\n");
  };
  try {
    const settings = ["tsconfig.json", "biome.jsonc", "package.json", ".gitignore"];
    for (const path of [...settings, "finalcard/browser", "finalcard/table", "replays", "desk"]) {
      cpSync(path, join(copy, path), { recursive: true });
    }
    symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
    for (const [, file, right, wrong] of MISSPELT) edit(file, (text) => text.replace(right, wrong));
    for (const [, file, path] of CROSSINGS) edit(file, (text) => `import "${path}";\n${text}`);
    return { types: run("tsc"), lint: run("biome", "lint", "--reporter=github") };
  } finally {
    rmSync(copy, { recursive: true });
  }
}

const { types, lint } = reportsOnMistakes();

for (const [what, file, right] of MISSPELT) {
  test(`tsc catches ${what}`, () => {
    assert.ok(readFileSync(file, "utf8").includes(right), `${file} no longer has ${right}`);
    assert.ok(
      types.some((line) => line.startsWith(file)),
      types.join("\n"),
    );
  });
}

for (const [what, file] of CROSSINGS) {
  test(`the linter objects when ${what}`, () => {
    const isCaught = (line) => line.includes("noRestrictedImports") && line.includes(file);
    assert.ok(lint.some(isCaught), lint.join("\n"));
  });
}
