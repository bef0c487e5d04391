// An account's public page: its record, its ratings over time and its public matches.

import { asAnyone, mine } from "../../shared/client/player.js";
import { el } from "../../shared/render/dom.js";
import { dotted } from "../../shared/render/identity.js";
import { avatar } from "../../shared/render/seats.js";
import { page, pagedRows, panel } from "../../shared/ui/page.js";
import { reportButton } from "../../shared/ui/reporting.js";
import { totals } from "../screens/record.js";
import { myBlocks } from "../social/blocks.js";
import { personButtons } from "../social/inviting.js";
import { publicRow } from "./public-matches.js";
import { ratingChart, ratingRow } from "./ratings.js";

/** @import { Visit } from "../../shared/ui/router.js" */

/** @type {Api.Get} */
const load = (path) => asAnyone("GET", path);

/**
 * What the visitor can do about this player.
 * @param {Api.PublicProfile} player
 * @param {Api.Profile | null} me
 * @param {Api.Block[]} blocks
 */
function actions(player, me, blocks) {
  if (player.id === me?.id)
    return el("p.muted.small", null, [
      "This is your page as others see it. Private matches are only in ",
      el("a", { href: "#/record" }, "your record"),
      ".",
    ]);
  return !player.demo && el(".actions", null, personButtons(player, blocks));
}

/**
 * @param {Api.PublicProfile} player
 * @param {Api.Profile | null} me
 * @param {Api.Block[]} blocks
 */
function about(player, me, blocks) {
  const { id, name, username, demo, program, level, created_at: since } = player;
  const month = new Date(since).toLocaleDateString("en-GB", { month: "long", year: "numeric" });
  const facts = [program && "Program", demo && "Demo", `Level ${level}`, `Since ${month}`];
  return panel(
    null,
    el(
      ".row.profile",
      null,
      avatar({ name, kind: demo ? "bot" : "human" }, parseInt(id, 16)),
      el(
        ".grow",
        null,
        el("h2", null, el("bdi", null, `@${username}`)),
        el("p.muted", null, dotted(facts)),
      ),
      id !== me?.id && reportButton({ label: name, about: { player: id } }),
    ),
    actions(player, me, blocks),
    totals(player.record),
  );
}

/** @param {Api.PublicProfile} player */
async function ratings({ id, ratings: byPool }) {
  const pools = await Promise.all(
    Object.entries(byPool).map(async ([pool, rated]) => [
      ratingRow(pool, rated),
      await ratingChart(id, pool),
    ]),
  );
  return panel("Ratings", pools.length ? pools : el("p.empty", null, "No rated matches yet."));
}

/** @param {Visit & { who: string }} visit `who` is an id or a username. */
export async function profileScreen({ who, show }) {
  const [player, me] = await Promise.all([load(`/players/${who}`), mine("/me")]);
  const [rated, matches, blocks] = await Promise.all([
    ratings(player),
    load(`/players/${player.id}/matches?limit=10`),
    me ? myBlocks() : [],
  ]);
  const columns = el(
    ".columns.public-profile",
    null,
    el(".stack", null, about(player, me, blocks), rated),
    panel("Public matches", pagedRows(matches, load, publicRow, "No public matches yet.")),
  );
  show(page(player.name, columns, { wide: true }));
}
