// Tells colleagues that this case is open here, and shows who else has it and what has changed.

const EVERY_MS = 20_000;
const form = /** @type {HTMLFormElement} */ (document.getElementById("reading"));

async function ask() {
  if (document.hidden) return;
  try {
    const body = new FormData(form);
    const { words } = await (await fetch(form.action, { method: "POST", body })).json();
    form.querySelector("span").textContent = words;
    form.hidden = !words;
  } catch {
    // It is only a courtesy: the service itself refuses an act from a stale page.
  }
}

setInterval(ask, EVERY_MS);
document.addEventListener("visibilitychange", ask);
