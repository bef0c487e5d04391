// Drops the taps and keys that were meant for something else, so that none of them makes a move.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;
// About as long as it takes to notice a change and stop a finger that is on its way.
const HOLD_MS = 500;
const TYPING_GAP_MS = 1000;
const LONGEST_OPENING_MS = 10_000;

// The call is not among them: it is a race, and a stray one costs nothing.
const HELD = ".table button, .control, .privacy button";
const MOVERS = `${HELD}, .call, .dialog-picker button`;
const COVERS = "dialog[open], :is(.drawer, .banner, .privacy):not([hidden])";

/** @param {Event} event */
function drop(event) {
  event.stopImmediatePropagation();
  event.preventDefault();
}

let typedAt = -Infinity;

/**
 * A match or a summary can take the focus from someone who is typing, whose next letters would be
 * read as Draw or Pass. This listens on every screen, since the typing begins on the one before.
 * @param {Dom.Heard<KeyboardEvent>} event
 */
function dropRestOfTyping(event) {
  const isLetter = event.key?.length === 1 || event.key === "Backspace";
  const isInField = event.target.matches("textarea, input:not([type=radio], [type=checkbox])");
  const wasTyping = event.timeStamp - typedAt < TYPING_GAP_MS;
  if (!isInField && wasTyping && (isLetter || event.key === "Enter")) {
    if (document.querySelector(".table")) drop(event);
  }
  if (event.key !== "Shift") {
    typedAt = isLetter && (isInField || wasTyping) ? event.timeStamp : -Infinity;
  }
}
document.addEventListener("keydown", dropRestOfTyping, { capture: true });
document.addEventListener("pointerdown", () => (typedAt = -Infinity), { capture: true });

/** @type {{ at: number, area: DOMRect | undefined }} */
let lastTap = { at: -Infinity, area: undefined };

/** @param {Dom.Heard<MouseEvent>} event */
function noteTap({ timeStamp, target }) {
  lastTap = { at: timeStamp, area: target.closest("button, a")?.getBoundingClientRect() };
}
document.addEventListener("click", noteTap, { capture: true });

/**
 * @param {MouseEvent} event
 * @param {DOMRect} area
 */
function isAround({ clientX: x, clientY: y }, { left, right, top, bottom }) {
  return Math.max(left - x, x - right, top - y, y - bottom) < DOUBLE_TAP_PIXELS;
}

/**
 * Guards the table until `signal` aborts. It is held for a moment whenever something that covered
 * it goes, and whenever `hold()` is called. `onChange` is called as a hold begins and ends.
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 */
export function guardTaps(onChange, signal) {
  let timer = 0;
  // A table that a button opened is first held only where that button was.
  let opener = performance.now() - lastTap.at < LONGEST_OPENING_MS ? lastTap.area : undefined;
  let hasAimed = false; // with the keyboard, since the last press or hold
  /** @type {{ event: MouseEvent, target: HTMLElement, wasMover: boolean } | null} */
  let last = null;
  /** @type {HTMLElement[]} */
  let covers = [];

  /** @param {number} next */
  function setTimer(next) {
    clearTimeout(timer);
    timer = next;
    if (signal.aborted) return;
    for (const part of document.querySelectorAll(".table, .privacy")) {
      part.ariaDisabled = timer ? "true" : null;
    }
    onChange();
  }

  function hold() {
    hasAimed = false;
    setTimer(setTimeout(release, HOLD_MS));
  }

  function release() {
    opener = undefined;
    setTimer(0);
  }

  /** @param {Dom.Heard<MouseEvent>} event */
  function isTooEarly(event) {
    if (!timer || !event.target.closest(HELD)) return false;
    return event.detail === 0 ? !hasAimed : !opener || isAround(event, opener);
  }

  /**
   * By the second tap the first may have been answered, and another card, a colour or the next
   * player's Ready could be under the finger.
   * @param {Dom.Heard<MouseEvent>} event
   */
  function isSecondTap(event) {
    if (!last || !(last.wasMover || event.target.closest(MOVERS))) return false;
    const isSoon = event.timeStamp - last.event.timeStamp < DOUBLE_TAP_MS;
    if (event.detail === 0) {
      // Enter again and again is how a run of cards is played.
      const isRun = [last.target, event.target].every((each) => each.matches(".hand-card"));
      return isSoon && last.event.detail === 0 && !hasAimed && !isRun;
    }
    const { clientX, clientY } = last.event;
    const isNear = Math.hypot(event.clientX - clientX, event.clientY - clientY) < DOUBLE_TAP_PIXELS;
    // The device's own count follows its owner's setting for a slow double click.
    return isNear && (isSoon || event.detail > 1);
  }

  /** @param {Dom.Heard<MouseEvent>} event */
  function checkClick(event) {
    if (!event.isTrusted) return; // a letter key, which names its move
    const isStray = isTooEarly(event) || isSecondTap(event);
    if (isStray) drop(event);
    const wasMover = Boolean(isStray || event.target.closest(MOVERS));
    last = { event, target: event.target, wasMover };
    hasAimed = false;
  }

  /** @param {KeyboardEvent} event */
  function checkKey(event) {
    if (event.key !== "Enter" && event.key !== " ") hasAimed = true;
    else if (event.repeat && event.key === "Enter") event.preventDefault();
  }

  const watcher = new MutationObserver(() => {
    const before = covers;
    covers = [...document.querySelectorAll(COVERS)];
    if (before.some((cover) => !covers.includes(cover))) hold();
  });
  watcher.observe(document.body, { subtree: true, attributeFilter: ["open", "hidden"] });
  signal.addEventListener("abort", () => watcher.disconnect());
  document.addEventListener("click", checkClick, { capture: true, signal });
  document.addEventListener("keydown", checkKey, { capture: true, signal });

  return { hold, isHeld: () => timer !== 0 };
}
