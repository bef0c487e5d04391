// This browser's push subscription. It is the player's, so it ends when they stop playing here.

import { Problem, request, token, watchToken } from "../../shared/client/api.js";
import { asPlayer } from "../../shared/client/player.js";
import { awaited } from "../../shared/client/readiness.js";
import { read, write } from "../../shared/client/saved.js";

const NOT_ALLOWED = "Notifications were not allowed, so they stay off.";
const NO_SERVICE = "This browser could not reach its notification service. Try again later.";

export const canPush =
  "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

/** What the service was last given. It is forgotten with the player. */
const given = () => read("push", /** @type {{ key: string, endpoint: string } | null} */ (null));

export const isPushOn = () => Boolean(canPush && given()) && Notification.permission === "granted";

/** Tabs share one subscription, so they take turns. @param {() => Promise<void>} work */
const inTurn = (work) => awaited(navigator.locks.request("finalcard.push", work));

const registered = () => navigator.serviceWorker.getRegistration("/");

async function subscribe() {
  const { public_key: key, subscribed } = await asPlayer("GET", "/me/push");
  const owner = token();
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const old = await pushManager.getSubscription();
  if (old && subscribed && given()?.key === key && given().endpoint === old.endpoint) return;
  await old?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  if (token() !== owner) return;
  const { endpoint, keys } = made.toJSON();
  await request("POST", "/me/push", { endpoint, keys: { p256dh: keys.p256dh, auth: keys.auth } });
  if (token() === owner) write("push", { key, endpoint });
}

/** It needs no answer from the service, which the next message would tell anyway. */
async function unsubscribe() {
  write("push", null);
  const registration = await registered();
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
  for (const shown of (await registration?.getNotifications()) ?? []) shown.close();
}

/** Call it straight from a tap: a browser asks for permission only then. */
export async function turnPushOn() {
  if ((await Notification.requestPermission()) !== "granted")
    throw new Problem(403, { detail: NOT_ALLOWED });
  await inTurn(subscribe).catch((error) => {
    throw error instanceof DOMException ? new Problem(503, { detail: NO_SERVICE }) : error;
  });
}

export async function turnPushOff() {
  await inTurn(unsubscribe);
  await request("DELETE", "/me/push");
}

/** @param {unknown} error */
function untilNextTime(error) {
  if (!(error instanceof Problem || error instanceof DOMException)) throw error;
}

/** A browser may replace a subscription by itself, and signing up replaces the token. */
const keepTrue = () =>
  inTurn(() => (token() && isPushOn() ? subscribe() : unsubscribe())).catch(untilNextTime);

async function closeWhatIsOnScreen() {
  if (document.hidden || !isPushOn()) return;
  for (const shown of (await (await registered())?.getNotifications()) ?? [])
    if (shown.data === `/${location.hash}`) shown.close();
}

export function startPush() {
  if (!canPush) return;
  watchToken(keepTrue);
  keepTrue();
  const tidy = () => closeWhatIsOnScreen().catch(untilNextTime);
  window.addEventListener("hashchange", tidy);
  document.addEventListener("visibilitychange", tidy);
  tidy();
}
