// Line icons on a 24-unit grid, drawn in the colour of the text around them.

import { svg } from "./dom.js";

/**
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const SPEAKER = "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5z";

export const ICON_PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  plus: "M12 5v14M5 12h14",
  menu: "M4 7h16M4 12h16M4 17h16",
  play: "M8 5l11 7-11 7z",
  clockwise: "M20 12a8 8 0 1 1-2.6-5.9M19 3v4.5h-4.5",
  anticlockwise: "M4 12a8 8 0 1 0 2.6-5.9M5 3v4.5h4.5",
  skip: `${ring(12, 12, 8)}M6.5 17.5l11-11`,
  reverse: "M4 8h15M15 3.5L19.5 8 15 12.5M20 16H5M9 11.5L4.5 16 9 20.5",
  cards: "M10 4h8a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2h-8a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 7v10",
  clock: `${ring(12, 13, 8)}M12 9v4l2.5 2M9.5 2h5`,
  bot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4h2M9 13v1.5M15 13v1.5M1.5 13v2M22.5 13v2",
  person: `${ring(12, 8, 4)}M4.5 20.5a7.5 6 0 0 1 15 0`,
  people: `${ring(9, 8, 3.5)}M2.5 20a6.5 5.5 0 0 1 13 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18.5 15a6 5.5 0 0 1 3 5`,
  phone:
    "M9 2.5h6a2.5 2.5 0 0 1 2.5 2.5v14a2.5 2.5 0 0 1-2.5 2.5H9A2.5 2.5 0 0 1 6.5 19V5A2.5 2.5 0 0 1 9 2.5zM11 18h2M3 9v6M21 9v6",
  calendar:
    "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM4 10h16M8 3v4M16 3v4",
  trophy:
    "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5c0 3.5 1.5 5 3.7 5.3M17 6h3.5c0 3.5-1.5 5-3.7 5.3M12 15v5M8 20.5h8",
  crown: "M3.5 8l4.5 4 4-7 4 7 4.5-4-2 11h-13z",
  chart: "M5 20v-8M12 20V4M19 20V9",
  help: `${ring(12, 12, 9)}M9.3 9.5a2.8 2.8 0 1 1 4 2.5c-.9.5-1.3 1-1.3 1.8M12 17v.1`,
  sliders: `M4 7h8M18 7h2M4 17h2M12 17h8${ring(15, 7, 2.5)}${ring(9, 17, 2.5)}`,
  sound: `${SPEAKER}M15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12`,
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  chat: "M6 4.5h12a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3z",
  send: "M21 3L3 10.5l7.5 3 3 7.5zM21 3L10.5 13.5",
  link: "M10 14a4 4 0 0 0 5.7 0l3.5-3.5a4 4 0 0 0-5.7-5.7l-1 1M14 10a4 4 0 0 0-5.7 0l-3.5 3.5a4 4 0 0 0 5.7 5.7l1-1",
  list: "M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1",
  lock: "M7 11h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM8 11V7.5a4 4 0 0 1 8 0V11",
  bolt: "M13 2.5L5 13.5h6l-1 8 9-11.5h-6.5z",
  alert: "M12 3.5l9.5 16.5h-19zM12 10v4M12 17v.1",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  leave: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h11M17 8l4 4-4 4",
};

/**
 * @typedef {keyof typeof ICON_PATHS} IconName
 * @param {IconName} name
 */

export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg.icon", attributes, svg("path", { d: ICON_PATHS[name] }));
}
