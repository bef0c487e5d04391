// What follows a match: another like it, the day's standings, or the room's rematch.

import { el } from "../render/dom.js";
import { icon } from "../render/icons.js";
import { startAgain } from "../screens/starting.js";
import { button } from "../ui/forms.js";

export function createSequel(session) {
  function again() {
    const { view } = session;
    const hasOthers = view.seats.some(({ kind }, seat) => kind === "human" && !view.my_seats.includes(seat));
    if (view.daily) return el("a.btn.btn-gold", { href: `#/daily/${view.daily}` }, icon("trophy"), "See the standings");
    return view.my_seats.length > 0 && !hasOthers && button(".btn-gold", () => startAgain(view), icon("clockwise"), "Play again");
  }
  return { again, chatButton: null };
}
