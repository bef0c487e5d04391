// Whether a person still wants what they pressed a button for.

/**
 * Call it as the work begins. What it gives turns false once they have closed the button's dialog or
 * left the screen. Work that no button or form is waiting for is always wanted.
 */
export function whileWanted() {
  const pressed = [...document.querySelectorAll(":is(.btn, form)[aria-busy=true]")].at(-1);
  if (!pressed) return () => true;
  const [dialog, { hash }] = [pressed.closest("dialog"), location];
  const wasOpen = dialog?.open;
  let hasLeft = false;
  const look = () => (hasLeft ||= location.hash !== hash || (wasOpen && !dialog.open));
  // They may come back before anyone asks.
  addEventListener("hashchange", look, { once: true });
  addEventListener("pagehide", () => (hasLeft = true), { once: true });
  return () => !look();
}
