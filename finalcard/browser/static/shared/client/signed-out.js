// Says that the service no longer knows this device, on every page, until the person has answered.

import { el } from "../render/dom.js";
import { read, watchOtherTabs, write } from "./saved.js";

export const SIGNED_OUT = "This device has been signed out.";

/** @type {HTMLElement | null} */
let banner = null;

export const wasSignedOut = () => read("signed-out", false);

/** @param {boolean} isOut */
export function setSignedOut(isOut) {
  write("signed-out", isOut || null);
  draw();
}

/** Whether this device asked for an erasure, and has heard nothing of that player since. */
export const erasureUnanswered = () => read("erasing", false);

/** @param {boolean} isOpen */
export const setErasureUnanswered = (isOpen) => write("erasing", isOpen || null);

export function signedOutWords() {
  const advice = erasureUnanswered()
    ? "Your erasure got no answer, but has very likely happened. If your account still signs in, it has not."
    : "Sign in or use a recovery code to get back to your record, or play on as a new guest.";
  return el("p", { role: "status" }, el("strong", null, SIGNED_OUT), " ", advice);
}

function draw() {
  banner?.remove();
  // The account screen says so itself, beside the form for signing in.
  if (!wasSignedOut() || location.hash === "#/account") return;
  const dismiss = { type: "button", onclick: () => setSignedOut(false) };
  banner = el(
    "aside.page",
    { "aria-label": "Signed out" },
    el(
      ".panel.stack",
      null,
      signedOutWords(),
      el(
        ".actions",
        null,
        el("a.btn.btn-gold.btn-small", { href: "/#/account" }, "Sign in again"),
        el("button.btn.btn-small", dismiss, "Not now"),
      ),
    ),
  );
  document.body.prepend(banner);
}

watchOtherTabs("signed-out", draw);
window.addEventListener("hashchange", draw);
draw();
