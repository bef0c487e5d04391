// Choosing a match against bots, or a Pass and Play match.

import { mine } from "../../shared/client/player.js";
import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { seatName } from "../../shared/render/sentences.js";
import { field, form, keepingFocus } from "../../shared/ui/forms.js";
import { page, panel } from "../../shared/ui/page.js";
import { fitted, houseRuleSwitches, paceChoices, rulesets, tableChoices } from "./options.js";
import { lastChoice, startAgainstBots, startPassAndPlay } from "./starting.js";

/** @import { Visit } from "../../shared/ui/router.js" */
/** @typedef {Parameters<typeof fitted>[0]} Choice */

const MOST_SHARING = 4;

/** @param {Api.Profile | null} me */
const whoseRecord = (me) =>
  `Player 1’s result counts for ${me ? `${seatName([me], 0)}’s record` : "this device’s guest record"}, whoever sits there. The other players’ results count for nobody, and the match is not ranked.`;

/** @param {{ mode: "bots" | "pass_and_play", title: string, start: (choice: Choice) => Promise<void>, isShared: boolean }} kind */
function setupScreen({ mode, title, start, isShared }) {
  const mostSeats = isShared ? MOST_SHARING : Infinity;

  /** @param {Visit} visit */
  return async ({ show }) => {
    const [all, me] = await Promise.all([rulesets(), isShared ? mine("/me") : null]);
    const columns = el(".columns");
    let choice = fitted(lastChoice(mode), all, mostSeats);

    /**
     * @param {unknown} _
     * @param {number} seat
     */
    function nameField(_, seat) {
      /** @param {{ target: HTMLInputElement }} event */
      const oninput = ({ target }) =>
        (choice.names = Object.assign([...choice.names], { [seat]: target.value }));
      const value = choice.names[seat] ?? "";
      return field(`Player ${seat + 1}`, {
        value,
        oninput,
        placeholder: "Name",
        maxlength: 40,
        autocomplete: "off",
      });
    }

    /** @param {Partial<Choice>} changes */
    function change(changes) {
      choice = fitted({ ...choice, ...changes }, all, mostSeats);
      const table = panel(
        "The table",
        tableChoices(choice, all, change, {
          countsRivals: !isShared,
          hasBots: !isShared,
          mostSeats,
        }),
        isShared && el(".names", null, Array.from({ length: choice.size }, nameField)),
        isShared && el("p.muted.small", null, whoseRecord(me)),
        paceChoices(choice, all, change, { timed: !isShared, isAlone: true }),
      );
      // Nobody can jump in with their hand behind the privacy screen.
      const rules = panel(
        "House rules",
        houseRuleSwitches(choice, all, change, isShared ? ["jump_in"] : []),
      );
      keepingFocus(columns, () => fill(columns, table, rules));
    }

    change({});
    const deal = el(
      ".sticky-action",
      null,
      el("button.btn.btn-gold.btn-large", null, icon("cards"), "Deal"),
    );
    show(
      page(
        title,
        form(() => start(choice), columns, deal),
        { wide: true },
      ),
    );
  };
}

export const botsScreen = setupScreen({
  mode: "bots",
  title: "Vs Bots",
  start: startAgainstBots,
  isShared: false,
});

export const passAndPlayScreen = setupScreen({
  mode: "pass_and_play",
  title: "Pass and Play",
  start: startPassAndPlay,
  isShared: true,
});
