// What an invite link shows someone who is not in the room, for as long as they look at it.

import { Problem } from "../../shared/client/api.js";
import { asAnyone, setName } from "../../shared/client/player.js";
import { poll } from "../../shared/client/polling.js";
import { write } from "../../shared/client/saved.js";
import { joinWithEntropy } from "../../shared/proof/kept.js";
import { el, listed, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { form, nameField } from "../../shared/ui/forms.js";
import { section } from "../../shared/ui/live.js";
import { page, panel } from "../../shared/ui/page.js";
import { reload } from "../../shared/ui/router.js";
import { optionChips } from "../screens/options.js";

/** @import { Visit } from "../../shared/ui/router.js" */

export const LOOK_EVERY_MS = 2000;
export const LET_BACK = "The host has let you back in.";
const REMOVED = "The host has removed you from this room. Only they can let you back in.";

export const noSuchRoom = () =>
  new Problem(404, {
    detail: "There is no such room. It may have closed, so ask your friend for a new link.",
  });

/**
 * @param {string} code
 * @param {string} name
 * @param {Api.Profile | null} me
 */
export async function join(code, name, me) {
  await setName(name, me);
  const invitation = await invitationTo(code);
  if (!invitation) throw new Problem(403, { detail: REMOVED });
  await joinWithEntropy(invitation);
}

/**
 * Null for someone who has been removed.
 * @param {string} code
 */
export async function invitationTo(code) {
  try {
    return await asAnyone("GET", `/rooms/${encodeURIComponent(code)}/invitation`);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.status === 403) return null;
    throw error.status === 404 ? noSuchRoom() : error;
  }
}

/** @param {Api.Invitation | null} room */
function obstacle(room) {
  if (!room) return REMOVED;
  if (room.locked && !room.let_back)
    return "The room is locked. You can join here as soon as the host unlocks it.";
  const full =
    "The room is full. You can join here as soon as someone leaves or the host adds a seat.";
  return room.names.length >= room.size && full;
}

/** @param {Api.Invitation} room */
function about(room) {
  const { host, names, size, ruleset, options, status } = room;
  const others = names.filter((name) => name !== host);
  const playing = `A match is under way.${obstacle(room) ? "" : " Join now, and you play in the next one."}`;
  const hours = options.turn_hours;
  const turn = hours % 24 ? plural(hours, "hour") : plural(hours / 24, "day");
  const slowly = `This is a slow table: each turn may take ${turn}, so a match can last for weeks.`;
  return [
    room.let_back && el("p", null, el("strong", null, LET_BACK)),
    el("p", null, `With ${listed([`${host} (host)`, ...others])}.`),
    el("p.muted.small", null, `${rulesetName(ruleset)} · ${names.length} of ${size} seats taken`),
    el(".row.chips", null, optionChips(options)),
    hours > 0 && el("p", null, slowly),
    status === "playing" && el("p", null, playing),
  ];
}

/**
 * @param {string} code
 * @param {Api.Invitation | null} first
 * @param {Api.Profile | null} me
 * @param {Visit} visit
 */
export function showInvitation(code, first, me, { signal, show }) {
  const [facts, ways] = [el(".stack.centred", { "aria-live": "polite" }), el(".actions")];
  const [drawFacts, drawWays] = [facts, ways].map(section);
  const entrance = form(
    ({ name }) => join(code, name, me).then(reload),
    nameField(me?.name),
    el("button.btn.btn-gold.btn-large", null, "Join the room"),
  );

  /** @param {Api.Invitation | null} room */
  function draw(room) {
    const barred = obstacle(room);
    const match = room?.status === "playing" ? room.match : null;
    const onclick = () => write("watching", { match, code });
    entrance.hidden = Boolean(barred);
    drawFacts(room, () => [room && about(room), barred && el("p.waiting", null, barred)]);
    drawWays([match, barred], () => [
      match && el("a.btn", { href: `#/match/${match}`, onclick }, "Watch the match"),
      barred && el("a.btn", { href: "#/rooms" }, "Host your own"),
    ]);
  }

  draw(first);
  const medal = el(".medal.is-gold", null, icon("people"));
  const title = el("h2.centred", null, `Room ${code}`);
  show(
    page(
      first ? "You’re invited" : "A private room",
      panel(null, medal, title, facts, entrance, ways),
    ),
  );
  poll(async () => {
    try {
      const room = await invitationTo(code);
      if (signal.aborted) return null;
      if (room?.joined) reload();
      else draw(room);
    } catch (error) {
      if (!(error instanceof Problem) || error.status !== 404) throw error;
      if (!signal.aborted) reload();
    }
    return LOOK_EVERY_MS;
  }, signal);
}
