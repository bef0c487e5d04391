// Finding a tournament, and making one.

import { asAnyone, asPlayer, mine } from "../../shared/client/player.js";
import { el, fill, plural } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { rulesetName } from "../../shared/render/sentences.js";
import { field, form, keepingFocus, toggle } from "../../shared/ui/forms.js";
import { page, pagedRows, panel } from "../../shared/ui/page.js";
import { go } from "../../shared/ui/router.js";
import {
  fitted,
  houseRuleSwitches,
  paceChoices,
  rulesets,
  tableChoices,
} from "../screens/options.js";

/** @import { Visit } from "../../shared/ui/router.js" */
/** @typedef {Parameters<typeof fitted>[0]} Choice */

const MOST_MATCHES = 2000;
const STATUS_NAMES = { open: "Open for entries", running: "Under way", finished: "Over" };

/** @param {Api.TournamentSummary} tournament */
export const formatWords = ({ status, ruleset, seats, matches }) =>
  `${STATUS_NAMES[status]} · ${rulesetName(ruleset)} for ${seats} · ${plural(matches, "match", "matches")} each`;

/** @param {Api.TournamentSummary} tournament */
export function tournamentRow(tournament) {
  const isAwaited = tournament.me?.state === "awaited";
  return el(
    "li",
    null,
    el(
      ".grow",
      null,
      el("strong", null, el("bdi", null, tournament.name)),
      isAwaited && [" ", el("span.chip.chip-gold", null, "Waiting for you")],
      el("small", null, formatWords(tournament)),
    ),
    el("a.btn.btn-small", { href: `#/tournament/${tournament.id}` }, "Open"),
  );
}

/** @param {Visit} visit */
export async function tournamentsScreen({ show }) {
  /** @type {Api.Get} */
  const load = (path) => asAnyone("GET", path);
  const [own, listed] = await Promise.all([mine("/me/tournaments"), load("/tournaments")]);
  const about = "A league for people, programs or both. You share its link, and it deals the rest.";
  const make = { href: "#/tournaments/new" };
  show(
    page("Tournaments", [
      panel(
        null,
        el("p.muted", null, about),
        el("a.btn.btn-gold", make, icon("plus"), "Make a tournament"),
      ),
      own?.results.length > 0 && panel("Yours", pagedRows(own, load, tournamentRow)),
      panel("Open to all", pagedRows(listed, load, tournamentRow, "None is listed just now.")),
    ]),
  );
}

/** @param {Visit} visit */
export async function newTournamentScreen({ show }) {
  const all = await rulesets();
  const columns = el(".columns");
  const options = { target_score: 0, turn_seconds: 30, forfeit_after: 2 };
  let choice = /** @type {Choice} */ ({ ruleset: "final_card", size: 2, options });
  let listed = false;

  /** @param {Partial<Choice>} changes */
  function change(changes) {
    choice = fitted({ ...choice, ...changes }, all);
    choice.options.target_score ??= 0; // another rule set forgets it
    const table = panel(
      "Each table",
      tableChoices(choice, all, change, { hasBots: false }),
      paceChoices(choice, all, change, { mustEnd: true }),
    );
    const rules = panel("House rules", houseRuleSwitches(choice, all, change));
    keepingFocus(columns, () => fill(columns, table, rules));
  }

  /** @param {Record<string, string>} typed */
  async function make({ name, matches }) {
    const table = { ruleset: choice.ruleset, seats: choice.size, options: choice.options };
    const asked = { name, matches: Number(matches), listed, ...table };
    const made = await asPlayer("POST", "/tournaments", asked);
    go(`/tournament/${made.id}`, { replace: true });
  }

  change({});
  const count = { type: "number", min: 1, max: MOST_MATCHES, required: true };
  const league = panel(
    null,
    field("Name", { name: "name", maxlength: 40, required: true, autocomplete: "off" }),
    field("Matches for each entrant", { name: "matches", value: "10", ...count }),
    el(
      "p.muted.small",
      null,
      "Ten single rounds make an evening for people. It takes hundreds to tell programs apart.",
    ),
    el(
      ".switches",
      null,
      toggle("Listed", "Anybody can find it, enter and watch.", false, (isOn) => (listed = isOn)),
    ),
  );
  const action = el(
    ".sticky-action",
    null,
    el("button.btn.btn-gold.btn-large", null, icon("trophy"), "Make it"),
  );
  const content = form(make, league, columns, action);
  show(page("New tournament", content, { wide: true, back: "#/tournaments" }));
}
