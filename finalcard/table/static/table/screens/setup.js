// Choosing a match against bots, or a Pass and Play match.

import { el, fill } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { field, form, keepingFocus } from "../../shared/ui/forms.js";
import { page, panel } from "../../shared/ui/page.js";
import { fitted, houseRuleSwitches, paceChoices, rulesets, tableChoices } from "./options.js";
import { lastChoice, startAgainstBots, startPassAndPlay } from "./starting.js";

const MOST_SHARING = 4;

function setupScreen({ mode, title, start, isShared }) {
  const mostSeats = isShared ? MOST_SHARING : Infinity;

  return async ({ show }) => {
    const all = await rulesets();
    const columns = el(".columns");
    let choice = fitted(lastChoice(mode), all, mostSeats);

    function nameField(_, seat) {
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
        paceChoices(choice, all, change, { timed: !isShared }),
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
