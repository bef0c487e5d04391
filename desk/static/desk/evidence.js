// Draws a case's tables, with the renderer that the players see.

import { miniHand } from "../shared/render/cards.js";
import { el, fill } from "../shared/render/dom.js";
import { seatName } from "../shared/render/sentences.js";
import { createTable } from "../shared/render/table.js";

/**
 * What `Evidence.drawing` gives.
 * @type {{
 *   seat: number,
 *   viewers: Record<string, { before: Api.View | null, after: Api.View }>,
 * }}
 */
const { seat: near, viewers } = JSON.parse(document.getElementById("drawing").textContent);
const { seats } = viewers.widest.after;

function showKnowledge() {
  for (const article of document.querySelectorAll(".knowledge [data-seat]")) {
    const { before } = viewers[article.dataset.seat];
    const hands = (before?.seats ?? []).map(
      ({ hand }, seat) =>
        hand?.length > 0 && [el("span.muted.small", null, seatName(seats, seat)), miniHand(hand)],
    );
    fill(article.querySelector(".hands-seen"), hands.some(Boolean) ? hands : "none");
  }
}

/** @param {string} viewer */
function drawTables(viewer) {
  for (const moment of /** @type {const} */ (["before", "after"])) {
    const [place, view] = [document.getElementById(moment), viewers[viewer][moment]];
    if (view) createTable(place).draw(view, { near: view.seat ?? near });
    else fill(place, el("p.muted", null, "The match had not begun."));
  }
}

// The rest of the page names colours as the log does, whatever theme this browser plays in.
document.documentElement.dataset.cards = "jewel";

const choice = /** @type {HTMLSelectElement | null} */ (document.getElementById("viewer"));
choice?.addEventListener("change", () => drawTables(choice.value));
showKnowledge();
drawTables(choice?.value ?? "widest");
