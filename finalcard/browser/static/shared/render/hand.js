// The hand at the near edge of the table: one fan, or overlapping rows when it is too long for one.

import { cardBack, cardFace, cardName, sortHand } from "./cards.js";
import { el } from "./dom.js";

const NARROWEST_STRIP = 30; // pixels of each card left to tap
const ROW_STEP = 0.44; // of a card's height: enough to read its corner
const LONG_HAND = 20;
const MOST_BACKS = 30;
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -999, End: 999 };

/**
 * @typedef {(card: Api.Card, tap: Dom.Heard<MouseEvent>) => void} OnCard
 * @typedef {object} Hand
 * @property {Api.Card[] | null} cards
 * @property {number} count
 * @property {Set<Api.Card>} playable
 * @property {Api.Card | null} drawn
 * @property {Api.Card[]} fresh Those that came while the player was away.
 * @property {string} label
 */

/**
 * Twins are told apart by their order, so that each card keeps its element from view to view.
 * @param {(Api.Card | "back")[]} cards
 */
function keyed(cards) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return cards.map((card) => {
    seen.set(card, (seen.get(card) ?? 0) + 1);
    return { card, key: `${card} ${seen.get(card)}` };
  });
}

/** @param {OnCard} [onCard] */
export function createHand(onCard) {
  const root = el(".hand", { role: "group", onkeydown: moveFocus, onfocusin: takeTabStop });
  /** @type {Map<string, HTMLElement>} */
  let slots = new Map();
  /** The slots as they are laid out. During a run, those that have gone leave their gaps. */
  let places = [...slots.values()];
  /** @type {EventTarget | null} */
  let tapped = null;

  /** @param {KeyboardEvent} event */
  function moveFocus(event) {
    if (!(event.key in KEY_STEPS) || !onCard) return;
    const all = [...slots.values()];
    const next = all.indexOf(document.activeElement) + KEY_STEPS[event.key];
    all[Math.max(0, Math.min(all.length - 1, next))].focus();
    event.preventDefault();
  }

  /** @param {{ target: EventTarget }} event */
  function takeTabStop({ target }) {
    for (const slot of root.querySelectorAll("button")) slot.tabIndex = slot === target ? 0 : -1;
  }

  function arrange() {
    const all = places;
    const [room, width] = [root.clientWidth, root.querySelector(".hand-card")?.offsetWidth];
    if (!width) return root.style.setProperty("--rows", "0");
    const fitInRow = Math.max(
      2,
      Math.floor((room - width) / Math.max(NARROWEST_STRIP, width * 0.3)) + 1,
    );
    const rows = Math.ceil(all.length / fitInRow);
    const perRow = Math.ceil(all.length / rows);
    const step = Math.min(
      width * 0.74,
      (room - width - (rows > 1 ? 0 : 16)) / Math.max(1, perRow - 1),
    );
    const tilt = rows > 1 ? 0 : Math.min(2.4, 14 / perRow);
    root.style.setProperty("--rows", String((rows - 1) * ROW_STEP));
    all.forEach((slot, index) => {
      const row = Math.floor(index / perRow);
      const fromMiddle = (index % perRow) - (Math.min(perRow, all.length - row * perRow) - 1) / 2;
      const sag = (fromMiddle ** 2 * step * tilt * Math.PI) / 360;
      slot.style.setProperty("--x", `${fromMiddle * step}px`);
      slot.style.setProperty(
        "--y",
        `${row * ROW_STEP * width * 1.5 + Math.min(sag, width * 0.2)}px`,
      );
      slot.style.setProperty("--tilt", `${fromMiddle * tilt}deg`);
    });
  }

  /** @param {Api.Card | "back"} card */
  function newSlot(card) {
    if (card === "back") return el("span.hand-card", null, cardBack());
    if (!onCard) return el("span.hand-card", { "data-card": card }, cardFace(card));
    /** @type {Dom.Attributes} */
    const attributes = {
      type: "button",
      "data-card": card,
      onclick: (event) => {
        tapped = event.currentTarget;
        onCard(card, event);
      },
    };
    return el("button.hand-card", attributes, cardFace(card));
  }

  /**
   * @param {HTMLElement} slot
   * @param {Api.Card} card
   * @param {boolean} fits
   * @param {boolean} isDrawn
   * @param {boolean} isFresh
   */
  function mark(slot, card, fits, isDrawn, isFresh) {
    slot.classList.toggle("fits", fits);
    slot.classList.toggle("drawn", isDrawn);
    slot.classList.toggle("fresh", isFresh);
    const label = [
      cardName(card),
      isDrawn && "just drawn",
      isFresh && "new",
      fits && "playable",
    ].filter(Boolean);
    (onCard ? slot : slot.firstElementChild).setAttribute("aria-label", label.join(", "));
  }

  /**
   * The slots to keep. Of twins, the one that goes is the one that was tapped.
   * @param {ReturnType<typeof keyed>} wanted
   */
  function withoutPlayed(wanted) {
    const others = [...slots.values()].filter((slot) => slot !== tapped);
    const keys = keyed(others.map(({ dataset }) => /** @type {Api.Card} */ (dataset.card)));
    const isPlayed = tapped && JSON.stringify(keys) === JSON.stringify(wanted);
    return isPlayed ? new Map(keys.map(({ key }, index) => [key, others[index]])) : slots;
  }

  /**
   * Draws `cards`, or `count` backs if they are hidden, and returns the elements that are new.
   * @param {Hand} hand
   */
  function draw({ cards, count, playable, drawn, fresh, label }) {
    const hadFocus = root.contains(document.activeElement);
    const wanted = keyed(cards ? sortHand(cards) : Array(Math.min(count, MOST_BACKS)).fill("back"));
    const before = withoutPlayed(wanted);
    slots = new Map(wanted.map(({ card, key }) => [key, before.get(key) ?? newSlot(card)]));
    const held = [...slots.values()];
    for (const slot of places) if (!held.includes(slot)) slot.remove();
    // While the player can play on, no card slides away from a finger that is on its way to it.
    const isRun = onCard && playable.size > 0 && held.every((slot) => places.includes(slot));
    if (!isRun) places = held;

    const drawnKey = wanted.findLast(({ card }) => card === drawn)?.key;
    const freshKeys = new Set(keyed(fresh).map(({ key }) => key));
    wanted.forEach(({ card, key }, index) => {
      const slot = slots.get(key);
      if (root.children[index] !== slot) root.insertBefore(slot, root.children[index] ?? null);
      if (card !== "back")
        mark(
          slot,
          card,
          playable.has(card) && (card !== drawn || key === drawnKey),
          key === drawnKey,
          freshKeys.has(key),
        );
    });
    root.setAttribute("aria-label", label);
    root.classList.toggle("is-long", wanted.length > LONG_HAND);
    root.classList.toggle("choosing", playable.size > 0);
    arrange();

    if (!root.contains(document.activeElement)) {
      const first = root.querySelector("button.fits") ?? root.querySelector("button");
      takeTabStop({ target: first });
      if (hadFocus) first?.focus({ preventScroll: true });
    }
    return [...slots].filter(([key]) => !before.has(key)).map(([, slot]) => slot);
  }

  // The next frame, because arranging changes the height of the element being observed.
  new ResizeObserver(() => requestAnimationFrame(arrange)).observe(root);
  return { root, draw };
}
