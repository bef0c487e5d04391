// Matches that anyone may watch: a profile's, and those on Home that are being played now.

import { asAnyone } from "../../shared/client/player.js";
import { poll } from "../../shared/client/polling.js";
import { el } from "../../shared/render/dom.js";
import { dotted, taggedNames } from "../../shared/render/identity.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { section } from "../../shared/ui/live.js";
import { panel, whenWas } from "../../shared/ui/page.js";
import { outcomeChip } from "../screens/people.js";
import { poolName, ratingAfter } from "./ratings.js";

const LIVE_SHOWN = 3;
const LOOK_AGAIN_MS = 15_000;

/** @param {Api.PublicMatch & Partial<Api.PlayerMatch>} match */
export function publicRow({ id, status, pool, ruleset, seats, seat: own, ...match }) {
  const isRunning = status === "playing";
  const others = [...seats.keys()].filter((seat) => seat !== own);
  const facts = [
    [own !== undefined && "Against ", taggedNames(seats, others)],
    isRunning ? `Round ${match.round}` : whenWas(match.ended_at),
    match.voided && "Voided",
    match.ending === "forfeit" && "By forfeit",
    ratingAfter(match.rating),
  ];
  return el(
    "li",
    null,
    el(
      ".grow",
      null,
      el("strong", null, pool ? poolName(pool) : rulesetName(ruleset)),
      " ",
      outcomeChip(match.outcome),
      el("small", null, dotted(facts)),
    ),
    isRunning
      ? el("a.btn.btn-small", { href: `#/match/${id}` }, "Watch")
      : el("a.btn.btn-small", { href: `/replays/${id}` }, "Replay"),
  );
}

/**
 * It is empty while there are none. Home lists the player's own matches elsewhere.
 * @param {() => string | undefined} me
 * @param {AbortSignal} signal
 */
export function liveNow(me, signal) {
  const root = el(".contents");
  const draw = section(root);
  poll(async () => {
    if (document.hidden) return null;
    const { results } = await asAnyone("GET", `/live?limit=${2 * LIVE_SHOWN}`);
    const shown = results
      .filter(({ seats }) => !seats.some(({ player }) => player && player.id === me()))
      .slice(0, LIVE_SHOWN);
    draw(
      shown.map(({ id, round }) => [id, round]),
      () =>
        shown.length > 0 &&
        el(".live-now", null, panel("Being played now", el("ul.rows", null, shown.map(publicRow)))),
    );
    return LOOK_AGAIN_MS;
  }, signal);
  return root;
}
