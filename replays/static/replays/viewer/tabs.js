// The panels beside the table. A phone shows one only when it is asked for, and the chart likewise.

import { el } from "../../shared/render/dom.js";

/**
 * @param {Record<string, { root: HTMLElement, onShow?: () => void }>} panels
 * @param {HTMLElement} chart
 */
export function createTabs(panels, chart) {
  const names = Object.keys(panels);
  const tabs = names.map((name) => {
    const [id, panel] = [`tab-${name}`, `panel-${name}`];
    Object.assign(panels[name].root, { id: panel, role: "tabpanel" }).setAttribute(
      "aria-labelledby",
      id,
    );
    const onclick = () => (opened === name ? close() : open(name));
    return el(
      "button.tab",
      { id, type: "button", role: "tab", "aria-controls": panel, onclick },
      name,
    );
  });
  const toChart = () => reveal(opened === "Chart" ? null : "Chart");
  const charting = el("button.tab.chart-tab", { type: "button", onclick: toChart }, "Chart");
  /** @type {string | null} */
  let opened = null;

  /** @param {string} chosen */
  function choose(chosen) {
    names.forEach((name, index) => {
      Object.assign(tabs[index], {
        ariaSelected: name === chosen,
        tabIndex: name === chosen ? 0 : -1,
      });
      panels[name].root.hidden = name !== chosen;
    });
    panels[chosen].onShow?.();
  }

  /** @param {string | null} name */
  function reveal(name) {
    opened = name;
    root.classList.toggle("is-open", names.includes(name));
    chart.classList.toggle("is-open", name === "Chart");
    charting.ariaExpanded = String(name === "Chart");
  }

  /** @param {string} name */
  function open(name) {
    reveal(name);
    choose(name);
  }

  const close = () => reveal(null);

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // A tab that was clicked has the focus too, and then the arrows should still step the replay.
    if (!step || !byKeyboard) return;
    event.preventDefault();
    const next =
      (tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + step + tabs.length) %
      tabs.length;
    open(names[next]);
    tabs[next].focus();
  }
  let byKeyboard = false;
  /** @param {Dom.Heard<FocusEvent>} event */
  const onfocusin = ({ target }) => (byKeyboard = target.matches(":focus-visible"));
  /**
   * Whoever chooses a moment wants to see it, so the panel gives the table its room back.
   * @param {Dom.Heard<MouseEvent>} event
   */
  const onclick = ({ target }) => target.closest(".costly, .log-row, .disputes .btn") && close();

  const list = el(".tabs", { role: "tablist", onkeydown, onfocusin }, tabs);
  const root = el(
    "section.side",
    { "aria-label": "About this match", onclick },
    el(".tab-bar", { "--tabs": names.length }, list, charting),
    names.map((name) => panels[name].root),
  );
  close();
  return { root, choose, open, close };
}
