// Files for the person to keep. Those from the API need the token, so a plain link will not do.

import { el } from "../render/dom.js";
import { API, localPath, Problem, token } from "./api.js";
import { awaited } from "./readiness.js";

const KEPT_MS = 60_000; // some browsers ask before they begin

/**
 * @param {string} name
 * @param {BlobPart[]} parts
 */
export function saveFile(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/**
 * The bodies of `path` and of the pages that follow it. Unlike `request`, it waits for a long one.
 * @param {string} path
 */
export async function fetchPages(path) {
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  /** @type {Blob[]} */
  const pages = [];
  try {
    for (let url = API + path; url; ) {
      const response = await awaited(fetch(url, { headers, cache: "no-store" }));
      if (!response.ok) throw new Problem(response.status, await response.json());
      pages.push(await awaited(response.blob()));
      const next = response.headers.get("Link")?.match(/<(.+)>; rel="next"/)?.[1];
      url = next && localPath(next);
    }
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(0);
  }
  return pages;
}
