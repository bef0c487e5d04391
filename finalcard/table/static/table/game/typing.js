// Keeps the rest of what someone was typing from being read as moves.

const TYPING_GAP_MS = 1000;

let typedAt = -Infinity;
/** @type {AbortSignal | null} */
let table = null;

/** @param {AbortSignal} signal Letters make moves until it aborts. */
export const guardTyping = (signal) => (table = signal);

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
    if (table && !table.aborted) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  }
  if (event.key !== "Shift") {
    typedAt = isLetter && (isInField || wasTyping) ? event.timeStamp : -Infinity;
  }
}
document.addEventListener("keydown", dropRestOfTyping, { capture: true });
document.addEventListener("pointerdown", () => (typedAt = -Infinity), { capture: true });
