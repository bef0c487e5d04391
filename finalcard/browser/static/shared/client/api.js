// Requests to the public API. A request keeps one Idempotency-Key through all its retries.

import { setReachable } from "./connection.js";
import { whileWanted } from "./intent.js";
import { awaited } from "./readiness.js";
import { forgetAllBut, readText, writeText } from "./saved.js";
import { SIGNED_OUT, setErasureUnanswered, setSignedOut, wasSignedOut } from "./signed-out.js";

export const API = "/api/v1";
const TIMEOUT_MS = 10_000;
const RETRY_WAITS_MS = [300, 700, 1500, 3000, 3000, 3000];
const LONGEST_RETRY_AFTER_S = 3;
const CALLED_OFF = "You moved on before the service answered, so that was not sent again.";
// Whatever else is saved belongs to the player, such as the names typed for Pass and Play.
const OF_THE_DEVICE = ["theme", "muted", "pace"];

/** A problem+json answer; `message` is its `detail`. Status 0 means that no answer came. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {Partial<Api.Problem>} [body]
   */
  constructor(status, body = {}) {
    super(body.detail ?? "The service cannot be reached. Check your connection and try again.");
    this.status = status;
    this.code = body.code;
    this.errors = body.errors;
    this.reason = body.reason;
    this.until = body.until;
    /** A try got no answer, so it may have taken effect whatever this one says. */
    this.wentUnanswered = false;
  }

  get mayPass() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export const token = () => readText("token");

const tokens = new EventTarget();
const tokenChanged = () => tokens.dispatchEvent(new Event("change"));

/**
 * Calls `onChange` whenever this tab gains, replaces or forgets its token.
 * @param {() => void} onChange
 */
export const watchToken = (onChange) => tokens.addEventListener("change", onChange);

/** @param {string[]} kept */
function forgetWithToken(kept) {
  forgetAllBut([...OF_THE_DEVICE, ...kept]);
  tokenChanged();
}

/** @param {string} value */
export function setToken(value) {
  writeText("token", value);
  setErasureUnanswered(false);
  setSignedOut(false);
  tokenChanged();
}

export const forgetPlayer = () => forgetWithToken(["evidence"]);
export const forgetPlayerAndEvidence = () => forgetWithToken([]);

/** @param {unknown} error */
export const isUnknownToken = (error) => error instanceof Problem && error.status === 401;

/** @param {unknown} error */
export const isBan = (error) => error instanceof Problem && error.code === "banned";

const bans = new EventTarget();

/**
 * Calls `onBan` whenever a request is refused because the player is banned.
 * @param {() => void} onBan
 */
export const watchBans = (onBan) => bans.addEventListener("met", onBan);

/**
 * The service's own words are for programs. Every request ends here, so no screen can miss it.
 * @param {string | null} sentToken
 */
function signedOut(sentToken) {
  if (sentToken && sentToken === token()) {
    forgetWithToken(["evidence", "erasing"]);
    setSignedOut(true);
  }
  return new Problem(401, { code: "unauthenticated", detail: SIGNED_OUT });
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// crypto.randomUUID is missing on plain HTTP, which is how a phone reaches a laptop at home.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * A link from the service as a path here, in case a proxy has hidden the public host from it.
 * @param {string} url
 */
export function localPath(url) {
  const { pathname, search } = new URL(url, location.href);
  return pathname + search;
}

let clockOffset = 0;

/** The service's time, to about a second, however wrong this device's clock is. */
export const serviceNow = () => Date.now() + clockOffset;

/** @param {Response} response */
function noteClock(response) {
  const offset = Date.parse(response.headers.get("Date")) + 500 - Date.now();
  if (Number.isFinite(offset)) clockOffset = Math.abs(offset) > 2000 ? offset : 0;
}

/**
 * @param {string} url
 * @param {RequestInit} init
 */
async function attempt(url, init) {
  try {
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const isJson =
      response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
    const body = isJson ? await response.json() : {};
    noteClock(response);
    return { status: response.status, body, wait: Number(response.headers.get("Retry-After")) };
  } catch {
    return { status: 0, body: {}, wait: 0 };
  }
}

/** @type {Set<ReturnType<typeof attempt>>} */
const inFlight = new Set();
/** @type {Promise<unknown> | null} */
let tokenEnding = null;

/**
 * Runs `work`, which ends the token and forgets it, with no other request on its way. One that it
 * overtook would be refused, and the page would say that the device had been signed out.
 * @param {() => Promise<void>} work Its own request must be sent with `isLast`.
 */
export function endingToken(work) {
  const done = awaited(Promise.allSettled([tokenEnding, ...inFlight]).then(work));
  const ending = (tokenEnding = Promise.allSettled([done]).then(() => {
    if (tokenEnding === ending) tokenEnding = null;
  }));
  return done;
}

/**
 * @param {string} url
 * @param {RequestInit} init
 */
async function attemptWithToken(url, init) {
  while (tokenEnding) await tokenEnding;
  if (!token()) return { status: 401, body: {}, wait: 0 }; // forgotten meanwhile
  const answer = attempt(url, init);
  inFlight.add(answer);
  return answer.finally(() => inFlight.delete(answer));
}

/**
 * @template {Api.Method} M
 * @template {string} P
 * @param {M} method
 * @param {Api.Path<M, P>} path
 * @param {Api.Body<M, P>} [body]
 * @param {Parameters<typeof send>[3]} [options]
 * @returns {Promise<Api.Answer<M, P>>}
 */
export const request = (method, path, body, options) => awaited(send(method, path, body, options));

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} body
 */
async function send(
  method,
  path,
  body,
  { retry = true, anonymous = false, isLast = false, keepalive = false, key = "" } = {},
) {
  const sentToken = anonymous ? null : token();
  /** @type {Record<string, string>} */
  const headers = {};
  if (sentToken) headers.Authorization = `Bearer ${sentToken}`;
  if (key || (sentToken && method === "POST")) headers["Idempotency-Key"] = key || newKey();
  if (body) headers["Content-Type"] = "application/json";
  /** @type {RequestInit} */
  const init = {
    method,
    headers,
    body: body && JSON.stringify(body),
    cache: "no-store",
    keepalive,
  };
  const url = path.startsWith(API) ? path : API + path;
  const waits = retry ? [...RETRY_WAITS_MS] : [];
  const isWanted = retry && method !== "GET" ? whileWanted() : () => true;
  let wentUnanswered = false;

  for (;;) {
    const answer = await (sentToken && !isLast ? attemptWithToken : attempt)(url, init);
    const unreachable = [0, 502, 503, 504].includes(answer.status);
    wentUnanswered ||= unreachable;
    const brieflyThrottled = answer.status === 429 && answer.wait <= LONGEST_RETRY_AFTER_S;
    const again = (unreachable || brieflyThrottled) && waits.length > 0;
    setReachable(init, !(unreachable && again));
    if (again) {
      await pause(Math.max(waits.shift(), answer.wait * 1000));
      if (isWanted()) continue;
      setReachable(init, true);
      throw Object.assign(new Problem(0, { detail: CALLED_OFF }), { wentUnanswered });
    } else if (answer.status >= 200 && answer.status < 300) {
      if (sentToken) setErasureUnanswered(false);
      return answer.body;
    } else {
      const isOut = answer.status === 401 && (sentToken || (!anonymous && wasSignedOut()));
      const problem = isOut ? signedOut(sentToken) : new Problem(answer.status, answer.body);
      if (isBan(problem) && sentToken === token()) bans.dispatchEvent(new Event("met"));
      throw Object.assign(problem, { wentUnanswered });
    }
  }
}
