// A tap counts only for a control that was there, under that finger, long enough to have been seen.
// Every page loads this.

// How long a control that has just come into sight is held, by how it came.
const HOLD_MS = {
  unbidden: 500, // about as long as it takes to notice a change and stop a finger on its way
  askedFor: 250, // nobody reads it and aims at it any sooner
  underTheFinger: 1100, // longer than the slowest double tap
};
const FINGER_PIXELS = 24;
const LAST_TAP = "finalcard.last-tap";

// Every button with words is guarded, unless it `repeats`. One with only an icon must be harmless.
const GUARDED = "button.btn:not(.btn-icon, .repeats, .call), .table button, .colour-choice";
// The call is a race, and a stray one costs nothing. But a second tap would take back an armed one.
const RACED = ".call";
const CARD = ".hand-card";
const COVERS = "dialog[open], :is(.drawer, .banner, .privacy):not([hidden])";

/** @typedef {{ left: number, right: number, top: number, bottom: number }} Area */
/** @typedef {{ until: number, timer: number }} Hold It counts from `until`, in the page's time. */

/** Each guarded control that is in sight, with its hold. @type {Map<Element, Hold>} */
const inSight = new Map();
/** @type {Element[]} */
let covers = [];
/**
 * The last tap that counted. A key has no `spot`, since the focus is its finger.
 * @type {{ hold: Hold, control?: Element, hasGone?: boolean, spot?: Area, area?: Area } | null}
 */
let last = null;
let pressedAt = 0;
let hasAimed = false; // with the keyboard, since the last tap or the last control came

/**
 * @param {number} ms
 * @param {() => void} [onEnd]
 * @returns {Hold}
 */
function holdFor(ms, onEnd) {
  function releaseTaps() {
    hold.until = Math.min(hold.until, performance.now());
    hold.timer = 0;
    onEnd?.();
  }
  const hold = { until: performance.now() + ms, timer: setTimeout(releaseTaps, ms) };
  return hold;
}

/** @param {Element} control */
function mark(control) {
  const isHeld = Boolean(inSight.get(control)?.timer);
  control.toggleAttribute("data-held", isHeld);
  control.ariaDisabled = String(isHeld || control.hasAttribute("data-off"));
}

/**
 * Use it in place of `ariaDisabled` on a guarded control, since a hold sets that too.
 * @param {Element} control
 * @param {boolean} isOff
 */
export function setOff(control, isOff) {
  control.toggleAttribute("data-off", isOff);
  mark(control);
}

/**
 * @param {Element} control
 * @param {number} ms
 */
function hold(control, ms) {
  const earlier = inSight.get(control);
  if (earlier?.timer && earlier.until > performance.now() + ms) return;
  inSight.set(
    control,
    holdFor(ms, () => mark(control)),
  );
  mark(control);
}

/**
 * @param {Area} one
 * @param {Area} other
 */
const areNear = (one, other) =>
  Math.max(
    one.left - other.right,
    other.left - one.right,
    one.top - other.bottom,
    other.top - one.bottom,
  ) < FINGER_PIXELS;

/** @param {Element} control */
function holdOnArrival(control) {
  hasAimed = false;
  if (!last?.hold.timer) return hold(control, HOLD_MS.unbidden);
  // Cards overlap, so only the spot that was tapped tells a double tap from the next card of a run.
  const isUnder =
    last.area && !control.matches(CARD) && areNear(last.area, control.getBoundingClientRect());
  hold(control, isUnder ? HOLD_MS.underTheFinger : HOLD_MS.askedFor);
}

/**
 * For controls that have stayed, but are no longer where or what the person was aiming at.
 * @param {string} selector
 */
export function holdAnew(selector) {
  for (const control of inSight.keys()) {
    if (control.matches(selector)) hold(control, HOLD_MS.unbidden);
  }
  hasAimed = false;
}

function look() {
  const before = covers;
  covers = [...document.querySelectorAll(COVERS)];
  const isUncovered = before.some((cover) => !covers.includes(cover));
  /** @type {Set<Element>} */
  const shown = new Set([...document.querySelectorAll(GUARDED)].filter(isShown));
  for (const control of inSight.keys()) if (!shown.has(control)) inSight.delete(control);
  // On a slow connection, the finger may still be there when its tap takes effect.
  if (last?.hold.timer && last.control && !last.hasGone && !isShown(last.control)) {
    last = { ...last, hasGone: true, hold: holdFor(HOLD_MS.underTheFinger) };
  }
  for (const control of shown) if (isUncovered || !inSight.has(control)) holdOnArrival(control);
}

/** @param {Element} control */
const isShown = (control) => control.isConnected && !control.closest("[hidden]");

/**
 * @param {Element} control
 * @param {Area | undefined} spot
 * @param {number} at
 */
function isStray(control, spot, at) {
  const isRepeat = last !== null && at < last.hold.until;
  if (control.matches(RACED)) return isRepeat && control === last.control;
  if (!inSight.has(control)) return false;
  const isHeld = at < inSight.get(control).until;
  if (spot) return isHeld || (isRepeat && last.spot && areNear(spot, last.spot));
  if (hasAimed || control !== document.activeElement) return false;
  // Enter again and again is how a run of cards is played.
  const isRun = control.matches(CARD) && last?.control?.matches(CARD);
  return isHeld || (isRepeat && !isRun);
}

/** @param {MouseEvent} event */
function checkTap(event) {
  if (!event.isTrusted) return; // a letter key, which names its move
  const { clientX: x, clientY: y, detail } = event;
  const target = /** @type {Element} */ (event.target);
  const control = target.closest("button, a") ?? target;
  const spot = detail ? { left: x, right: x, top: y, bottom: y } : undefined;
  if (isStray(control, spot, spot ? pressedAt : event.timeStamp)) {
    event.stopImmediatePropagation();
    return event.preventDefault();
  }
  const isControl = spot && control.matches("button, a");
  const area = isControl ? control.getBoundingClientRect() : spot;
  last = { hold: holdFor(HOLD_MS.underTheFinger), control, spot, area };
  hasAimed = false;
  if (inSight.has(control)) hold(control, HOLD_MS.underTheFinger);
}

/** @param {KeyboardEvent} event */
function checkKey(event) {
  if (event.key !== "Enter" && event.key !== " ") hasAimed = true;
  else if (event.repeat && event.key === "Enter") event.preventDefault();
}

// A tap that loads another page leaves the finger over whatever that page has there.
function handOnTap() {
  if (last?.hold.timer) sessionStorage.setItem(LAST_TAP, JSON.stringify([last.spot, last.area]));
}

function takeOverTap() {
  const [spot, area] = JSON.parse(sessionStorage.getItem(LAST_TAP)) ?? [];
  if (spot) last = { hold: holdFor(HOLD_MS.underTheFinger), spot, area };
  sessionStorage.removeItem(LAST_TAP);
  window.addEventListener("pagehide", handOnTap);
}

try {
  takeOverTap();
} catch {
  // Storage is blocked, so this page's controls are held only as any new ones are.
}
window.addEventListener("pointerdown", (event) => (pressedAt = event.timeStamp), { capture: true });
window.addEventListener("click", checkTap, { capture: true });
window.addEventListener("keydown", checkKey, { capture: true });
new MutationObserver(look).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["open", "hidden"],
});
look();
