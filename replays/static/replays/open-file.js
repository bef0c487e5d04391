// The page at /replays/: an exported file, which the service checks and replays but does not keep.

import { API, Problem } from "../shared/client/api.js";
import { awaited } from "../shared/client/readiness.js";
import { checkFile } from "../shared/proof/own-check.js";
import { el } from "../shared/render/dom.js";
import { explain } from "../shared/ui/notices.js";
import { homeLink, showNotice } from "./parts.js";
import { Reel } from "./reel.js";
import { Replay } from "./viewer/replay.js";
import { showViewer } from "./viewer/screen.js";

/** @import { Source } from "./viewer/replay.js" */

const error = el("p.error", { role: "alert" });
const progress = el("progress", { hidden: true, "aria-label": "Checking the file" });
const picker = el("input", {
  type: "file",
  accept: ".json,application/json",
  onchange: () => open(picker.files[0]),
});
const dropZone = el(
  "label.drop-zone",
  null,
  picker,
  el("span.btn.btn-gold", null, "Choose a file"),
  el("span.muted.small", null, "or drop it here"),
);
const choosing = new AbortController();

/** @param {string} detail */
const unusable = (detail) => new Problem(400, { detail });

/**
 * Once, since the file may have changed or gone by the time another viewpoint is asked for.
 * @param {File} file
 */
async function read(file) {
  const most = Number(document.body.dataset.mostBytes);
  if (file.size > most) throw unusable(`An export is ${most / 2 ** 20} MiB at most.`);
  return file
    .arrayBuffer()
    .catch(() => Promise.reject(unusable("It is a folder, or cannot be read.")));
}

/**
 * Sends the file's own bytes, so that the service reads any encoding and sees any fault in them.
 * @param {ArrayBuffer} bytes
 * @param {string} viewpoint
 */
async function upload(bytes, viewpoint) {
  let response;
  try {
    response = await fetch(`${API}/replays?seat=${viewpoint}&words=true`, {
      method: "POST",
      body: bytes,
    });
  } catch {
    throw new Problem(0);
  }
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Problem(response.status, body);
  return /** @type {Api.Answer<"POST", "/replays">} */ (body);
}

/**
 * Unlike `Blob.text`, this obeys a byte-order mark.
 * @param {ArrayBuffer} bytes
 * @returns {Promise<string>}
 */
const textOf = (bytes) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.readAsText(new Blob([bytes]));
  });

/** @param {File} file */
async function open(file) {
  if (!file || !progress.hidden) return;
  error.textContent = "";
  progress.hidden = false;
  try {
    const bytes = await awaited(read(file));
    const { verdict, steps } = await awaited(upload(bytes, "all"));
    if (!steps.length)
      throw unusable(`Its very first event fails the check. ${verdict.failure.reason}`);
    const reel = new Reel().add(steps);
    /** @type {Source} */
    const source = {
      isStored: false,
      name: file.name,
      load: async (viewpoint) => new Reel().add((await awaited(upload(bytes, viewpoint))).steps),
      verdict: async () => verdict,
      ownVerdict: async () => checkFile(JSON.parse(await awaited(textOf(bytes)))),
    };
    choosing.abort();
    const replay = new Replay(source, reel.last, "all", reel);
    replay.noteVerdict(verdict);
    showViewer(replay);
  } catch (failure) {
    error.textContent = `${file.name} cannot be replayed. ${explain(failure)}`;
  } finally {
    progress.hidden = true;
    picker.value = "";
  }
}

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  /** @param {DragEvent} event */
  const handle = (event) => {
    event.preventDefault();
    dropZone.classList.toggle("is-over", type === "dragover");
    if (type === "drop") open(event.dataTransfer.files[0]);
  };
  window.addEventListener(type, handle, { signal: choosing.signal });
}

showNotice(
  "file",
  "Open an exported match",
  el(
    "p.muted",
    null,
    "The service checks the file, event by event, and replays it as far as it is sound. It keeps no copy.",
  ),
  dropZone,
  progress,
  error,
  homeLink(),
);
