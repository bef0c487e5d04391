// The panel beside the table, for the list of moves or the chat. Play goes on while it is open.

import { el, fill } from "../../shared/render/dom.js";
import { iconButton } from "../../shared/ui/forms.js";

/**
 * @import { IconName } from "../../shared/render/icons.js"
 * @typedef {ReturnType<typeof createDrawer>} Drawer
 */

export function createDrawer() {
  const root = el("aside.drawer", { hidden: true });
  root.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  /** @type {HTMLElement | null} */
  let opener = null;

  function close() {
    root.hidden = true;
    if (opener) opener.ariaExpanded = "false";
    opener?.focus();
    opener = null;
  }

  /**
   * @param {string} title
   * @param {Dom.Child} content
   */
  function open(title, content) {
    root.ariaLabel = title;
    root.hidden = false;
    const closer = iconButton("close", `Close ${title.toLowerCase()}`, close);
    fill(root, el(".drawer-head", null, el("h2.grow", null, title), closer), content);
    closer.focus();
  }

  /**
   * Opens it unasked, but never in place of what the player chose to open.
   * @param {string} title
   * @param {HTMLElement} content
   */
  const present = (title, content) => opener || open(title, content);
  /** @param {HTMLElement} content */
  const shows = (content) => !root.hidden && root.contains(content);
  /** @param {HTMLElement} content */
  const withdraw = (content) => shows(content) && close();

  /**
   * Returns the button that opens and closes `content`.
   * @param {IconName} iconName
   * @param {string} title
   * @param {Dom.Child} content
   * @param {() => void} [onOpen]
   */
  function offer(iconName, title, content, onOpen) {
    const button = iconButton(iconName, title, () => {
      const wasOpen = opener === button;
      close();
      if (wasOpen) return;
      opener = button;
      button.ariaExpanded = "true";
      open(title, content);
      onOpen?.();
    });
    button.ariaExpanded = "false";
    return button;
  }

  const coversTable = () => !root.hidden && getComputedStyle(root).position === "fixed";

  return { root, offer, present, shows, withdraw, coversTable };
}
