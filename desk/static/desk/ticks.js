// Keeps the matches that are ticked on a player's page while staff move between its pages.

const { staff } = document.querySelector("header").dataset;

/** @param {string} player */
const keyOf = (player) => `desk-ticks ${staff} ${player}`;

/** @param {string} player */
export const forgetTicks = (player) => sessionStorage.removeItem(keyOf(player));

/** @param {HTMLFormElement} form */
export function keepTicks(form) {
  const [key, count] = [keyOf(form.dataset.ticks), form.querySelector("output")];
  if (!count) return;
  const boxes = [...form.querySelectorAll("input")].filter((box) => box.type === "checkbox");
  const enabled = boxes.filter((box) => !box.disabled);
  /** @returns {string[]} */
  const ticked = () => JSON.parse(sessionStorage.getItem(key) ?? "[]");
  const elsewhere = () => ticked().filter((id) => !boxes.some((box) => box.value === id));

  /** @param {string[]} others */
  function keep(others = elsewhere()) {
    const all = [...others, ...enabled.filter((box) => box.checked).map((box) => box.value)];
    sessionStorage.setItem(key, JSON.stringify(all));
    const apart = others.length ? `, ${others.length} of them on other pages` : "";
    count.textContent = all.length ? `${all.length} ticked${apart}` : "";
  }
  /** @param {(id: string) => boolean} isTicked @param {string[]} [others] */
  function tick(isTicked, others) {
    for (const box of enabled) box.checked = isTicked(box.value);
    keep(others);
  }
  const recall = () => tick((id) => ticked().includes(id));

  recall();
  addEventListener("pageshow", recall); // going back shows the page as it was left
  form.addEventListener("change", () => keep());
  form.querySelector("[data-tick-all]").addEventListener("click", () => tick(() => true));
  form.querySelector("[data-untick]").addEventListener("click", () => tick(() => false, []));
  form.addEventListener("formdata", ({ formData }) => {
    for (const id of elsewhere()) formData.append("match", id);
  });
}
