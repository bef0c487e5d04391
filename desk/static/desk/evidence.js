// Draws a case's tables and tells its events, with the renderer that the players see.

import { miniHand } from "../shared/render/cards.js";
import { el, fill } from "../shared/render/dom.js";
import { seatName, tell } from "../shared/render/sentences.js";
import { createTable } from "../shared/render/table.js";

/**
 * What `Evidence.drawing` gives.
 * @type {{
 *   events: Api.Event[],
 *   viewers: Record<string, { before: Api.View | null, after: Api.View, event: Api.Event }>,
 * }}
 */
const { events, viewers } = JSON.parse(document.getElementById("drawing").textContent);
const { seats } = viewers.widest.after;

function tellEvents() {
  const bySeq = new Map(events.map((event) => [String(event.seq), event]));
  for (const node of document.querySelectorAll("[data-tell]")) {
    node.textContent = tell(bySeq.get(node.dataset.tell), seats);
  }
}

function showKnowledge() {
  for (const article of document.querySelectorAll(".knowledge [data-seat]")) {
    const { before, event } = viewers[article.dataset.seat];
    const hands = (before?.seats ?? []).map(
      ({ hand }, seat) =>
        hand?.length > 0 && [el("span.muted.small", null, seatName(seats, seat)), miniHand(hand)],
    );
    fill(article.querySelector(".hands-seen"), hands.some(Boolean) ? hands : "none");
    fill(article.querySelector(".was-told"), tell(event, seats, Number(article.dataset.seat)));
  }
}

/** @param {string} viewer */
function drawTables(viewer) {
  const { data } = viewers.widest.event;
  for (const moment of /** @type {const} */ (["before", "after"])) {
    const [place, view] = [document.getElementById(moment), viewers[viewer][moment]];
    if (view)
      createTable(place).draw(view, { near: view.seat ?? ("seat" in data ? data.seat : 0) });
    else fill(place, el("p.muted", null, "The match had not begun."));
  }
}

// The rest of the page names colours as the log does, whatever theme this browser plays in.
document.documentElement.dataset.cards = "jewel";

const choice = /** @type {HTMLSelectElement | null} */ (document.getElementById("viewer"));
choice?.addEventListener("change", () => drawTables(choice.value));
tellEvents();
showKnowledge();
drawTables(choice?.value ?? "widest");
