// The match in words: the latest move, the list of moves, and the same for a screen reader.

import { el } from "../../shared/render/dom.js";
import { tell } from "../../shared/render/sentences.js";

const MOVES_LISTED = 120;

/**
 * The events that are worth a sentence, in a line for each command.
 * @param {Api.Event[]} events
 */
export function linesOf(events) {
  /** @type {{ event: Api.Event, words: string }[][]} */
  const lines = [[]];
  for (const event of events) {
    if (event.data.command || event.type === "round_dealt") lines.push([]);
    if (!event.minor) lines.at(-1).push({ event, words: tell(event) });
  }
  return lines.filter((line) => line.length);
}

export function createCommentary() {
  const latest = el("p.latest");
  const list = el("ol.moves", { tabindex: 0, "aria-label": "Moves, newest first" });
  const spoken = el(".visually-hidden", { role: "log", "aria-label": "Commentary" });

  /**
   * `isNews(event)` is false for what happened before the page opened, which is not read aloud.
   * @param {Api.Event[]} events
   * @param {(event: Api.Event) => boolean} isNews
   */
  function add(events, isNews) {
    for (const line of linesOf(events)) {
      list.prepend(
        el(
          "li",
          null,
          line.map(({ words }) => `${words} `),
        ),
      );
      for (const { event, words } of line) if (isNews(event)) spoken.append(el("p", null, words));
    }
    while (list.children.length > MOVES_LISTED) list.lastChild.remove();
    while (spoken.children.length > 12) spoken.firstChild.remove();
    drawLatest();
  }

  /** As many whole sentences as there is room for. The list has them all. */
  function drawLatest() {
    const sentences = [...(list.firstChild?.childNodes ?? [])].map((node) => node.textContent);
    do latest.textContent = sentences.join("");
    while (sentences.pop() && sentences.length && latest.scrollHeight > latest.clientHeight + 2);
  }

  return { latest, list, spoken, add };
}
