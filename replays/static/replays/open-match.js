// The page at /replays/ID: a stored match, which is followed for as long as it runs.

import { Problem, pause } from "../shared/client/api.js";
import { asAnyone } from "../shared/client/player.js";
import { checkMatch } from "../shared/proof/own-check.js";
import { toast } from "../shared/ui/notices.js";
import { showFailure, showLoading } from "./parts.js";
import { Reel } from "./reel.js";
import { followAddress, keepAddress } from "./viewer/address.js";
import { isKeptPrivate, Replay, viewpointsOf } from "./viewer/replay.js";
import { showViewer } from "./viewer/screen.js";

/** @import { Source } from "./viewer/replay.js" */

const FOLLOW_MS = 1500;

// A link that came through a chat may have gained a full stop or a bracket.
const id = /^\/replays\/([0-9a-f-]{36})/i.exec(location.pathname)?.[1].toLowerCase();
const asked = new URLSearchParams(location.search);
const latestView = () => asAnyone("GET", `/matches/${id}`);

/**
 * Whether the service still has the reel's last event, as it may not after a restore.
 * @param {Reel} reel
 * @param {Api.View} match
 */
async function leadsTo(reel, match) {
  const { seq, at } = reel.event(reel.length);
  if (match.hash === reel.last.hash) return true;
  const { results } = await asAnyone("GET", `/matches/${id}/events?seat=none&after=${seq - 1}`);
  return results[0]?.at === at;
}

/** @param {Replay} replay */
async function follow(replay) {
  while (replay.match.status === "playing") {
    await pause(FOLLOW_MS);
    if (document.hidden) continue;
    try {
      const match = await latestView();
      if (!(await leadsTo(replay.reel, match))) return location.reload();
      await replay.grow(match);
    } catch (error) {
      if (!(error instanceof Problem && error.mayPass)) throw error;
    }
  }
}

async function open() {
  if (!id) throw new Problem(404);
  const match = await latestView();
  const allowed = viewpointsOf(match);
  const seat = asked.get("seat")?.toLowerCase();
  // A review judges by what its seat knew, so its link shows no other hand.
  const usual = [asked.get("review"), "all", String(match.seat), "none"].find((each) =>
    allowed.includes(each),
  );
  const viewpoint = allowed.includes(seat) ? seat : usual;
  /** @type {Source} */
  const source = {
    isStored: true,
    load: (wanted, reel = new Reel(), onProgress = undefined) =>
      reel.catchUp(id, wanted, onProgress),
    ownVerdict: checkMatch,
    verdict: async () => replay.noteVerdict(await asAnyone("GET", `/matches/${id}/verification`)),
  };
  const reel = await source.load(viewpoint, new Reel(), showLoading(match.version));
  const replay = new Replay(source, match, viewpoint, reel);
  if (/^\d+$/.test(asked.get("at"))) replay.go(Number(asked.get("at")));
  else if (asked.get("at") === "end") replay.go(reel.length);
  await followAddress(replay);
  const seeksMistake = asked.has("review") && !asked.has("at");
  showViewer(replay, { reviewSeat: asked.get("review"), tab: asked.get("tab"), seeksMistake });
  if (isKeptPrivate(match))
    toast("In Pass and Play, the hands stay hidden until the match ends.", "lock");
  else if (seat && seat !== viewpoint)
    toast("You cannot see this match from the seat in the link.", "lock");
  keepAddress(replay);
  await follow(replay);
}

open().catch(showFailure);
