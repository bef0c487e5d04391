// What follows a pool's match: a rematch if all agree, or other strangers.

import { request } from "../../shared/client/api.js";
import { el, listed } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { button } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";

/** @import { Room } from "../rooms/room.js" */

/** @type {(people: { name: string }[], one: string, many: string) => string} */
const they = (people, one, many) =>
  `${listed(people.map(({ name }) => name))} ${people.length > 1 ? many : one}`;

/**
 * @param {Room} room
 * @param {Api.View} view
 */
function standing(room, { seats }) {
  const { members, rematch } = room.view;
  if (room.gone) return { words: "You have left this table.", mayAgree: false };
  const isMember = (/** @type {Api.SeatView} */ { player }) =>
    members.some(({ id }) => id === player?.id);
  const left = seats.filter((seat) => seat.kind === "human" && !isMember(seat));
  if (left.length) return { words: `${they(left, "has", "have")} moved on.`, mayAgree: false };
  const away = members.filter((member) => room.isAway(member));
  const keen = members.filter(({ id }) => rematch.includes(id));
  const mayAgree = !rematch.includes(room.me);
  if (away.length) return { words: `${they(away, "is", "are")} away.`, mayAgree };
  if (mayAgree)
    return { words: keen.length ? `${they(keen, "wants", "want")} a rematch.` : "", mayAgree };
  const awaited = members.filter((member) => !keen.includes(member));
  return { words: `${they(awaited, "has", "have")} yet to agree to the rematch.`, mayAgree };
}

/**
 * Call `draw` whenever the room changes.
 * @param {Room} room
 * @param {Api.View} view The match that has ended.
 */
export function createRematch(room, view) {
  const [news, actions] = [el("p.centred.pool-news", { role: "status" }), el(".pool-actions")];
  const [drawNews, drawActions] = [news, actions].map(section);
  const agree = async () => room.accept(await request("POST", `${room.path}/start`, {}));
  const others = { href: `#/pool/${room.view.pool}`, "data-key": "others" };

  function draw() {
    const isOn = room.isPlaying && room.view.match !== view.id;
    const { words, mayAgree } = isOn ? { words: "The rematch has begun." } : standing(room, view);
    drawNews(words, () => words);
    drawActions([isOn, mayAgree], () =>
      isOn
        ? el("a.btn.btn-gold", { href: `#/match/${room.view.match}` }, "Go to the table")
        : [
            mayAgree && button(".btn-gold", agree, icon("clockwise"), "Rematch"),
            el("a.btn", others, icon("people"), "Play a stranger"),
          ],
    );
  }
  draw();
  return { root: el(".next-step", null, actions, news), draw };
}
