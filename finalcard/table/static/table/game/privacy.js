// Pass and Play: the screen between two players, and the outgoing player's call.

import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { avatar } from "../../shared/render/seats.js";
import { button } from "../../shared/ui/forms.js";

/** Whether the hand on screen must go, because another person at this device is on turn. */
export function mustHandOver(session) {
  const { turn, my_seats: held } = session.view;
  return session.holder !== null && turn !== session.holder && held.includes(turn);
}

export function createPrivacy(session, moves, table) {
  const screen = el("section.privacy", { "aria-label": "Privacy screen", hidden: true });
  const lateCall = el(".late-call");
  let waitingFor = null;
  let caller = null;

  async function reveal(seat) {
    const byKeyboard = screen.querySelector(":focus-visible");
    await session.reveal(seat);
    if (byKeyboard) table.hand.querySelector('[tabindex="0"]')?.focus();
  }

  function drawScreen(view) {
    const next = view.seat === null && view.my_seats.includes(view.turn) ? view.turn : null;
    if (next === waitingFor) return;
    waitingFor = next;
    screen.hidden = next === null;
    if (next === null) return fill(screen);
    const seat = view.seats[next];
    const ready = button(".btn-gold.btn-large", () => reveal(next), "Ready");
    ready.setAttribute("aria-describedby", "privacy-title");
    fill(
      screen,
      avatar(seat, next),
      el("h2", { id: "privacy-title" }, "Pass to ", el("bdi", null, seat.name)),
      el("p.muted.small", null, icon("lock"), " The cards stay hidden until you tap Ready."),
      ready,
    );
    ready.focus({ preventScroll: true });
  }

  // The window stays open after Ready, until the next player moves, so this outlasts the screen.
  function drawCall(view) {
    const seat =
      view.my_seats.includes(view.uncalled) && view.uncalled !== view.seat ? view.uncalled : null;
    if (seat === caller) return;
    caller = seat;
    const name = seat !== null && el("bdi", null, view.seats[seat].name);
    fill(
      lateCall,
      name &&
        button(".call.is-due", () => moves.call(seat), el("span", null, name, ": Final Card!")),
    );
  }

  function draw(view) {
    drawScreen(view);
    drawCall(view);
  }

  return { screen, lateCall, draw };
}
