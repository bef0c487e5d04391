// The account screen's forms and buttons. Each acts only for the player that the screen shows, and
// says no more than it knows.

import { isUnknownToken, Problem, token } from "../../shared/client/api.js";
import { erasureUnanswered, wasSignedOut } from "../../shared/client/signed-out.js";
import { el, fill } from "../../shared/render/dom.js";
import { button, field, form } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { reload } from "../../shared/ui/router.js";

const UNANSWERED =
  "No answer came, so this may or may not have gone through. Check your connection and try again.";
const NOT_DONE = "That was not done.";

/** @param {string} words */
export const note = (words) => el("p.muted.small", null, words);

export const username = () =>
  field("Username", {
    name: "username",
    required: true,
    autocomplete: "username",
    autocapitalize: "none",
    spellcheck: "false",
  });

/**
 * @param {string} label
 * @param {string} name
 * @param {string} autocomplete
 */
export const password = (label, name, autocomplete) =>
  field(label, { name, type: "password", required: true, autocomplete });

/**
 * Runs `work` for the holder of `shownFor`, and draws the screen again if they have gone.
 * @param {string | null} shownFor
 * @param {() => unknown} work
 */
async function guarded(shownFor, work) {
  if (shownFor && token() !== shownFor) {
    toast(
      wasSignedOut() ? NOT_DONE : `${NOT_DONE} Another tab has changed who is playing.`,
      "alert",
    );
    return reload();
  }
  try {
    await work();
  } catch (error) {
    if (isUnknownToken(error) && shownFor && token() !== shownFor) {
      if (!erasureUnanswered()) toast(NOT_DONE, "alert");
      return reload();
    }
    const isUnanswered = error instanceof Problem && error.status === 0;
    throw isUnanswered ? new Problem(0, { detail: UNANSWERED }) : error;
  }
}

/** @type {typeof button} */
export function accountButton(classes, work, ...content) {
  const shownFor = token();
  return button(classes, () => guarded(shownFor, work), ...content);
}

let lists = 0;

/**
 * A form whose refusals are listed one by one, under the field that each is about.
 * @type {typeof form}
 */
export function accountForm(work, ...children) {
  const shownFor = token();
  const node = form(submit, ...children);
  const inputs = [.../** @type {HTMLCollectionOf<HTMLInputElement>} */ (node.elements)];
  const fields = inputs
    .filter(({ name }) => name)
    .map((input) => {
      const list = el(".error.stack", { id: `reasons-${(lists += 1)}`, role: "alert" });
      input.setAttribute("aria-describedby", list.id);
      input.parentElement.after(list);
      return { input, list };
    });

  /** @param {Record<string, string[]>} errors */
  function showReasons(errors) {
    for (const { input, list } of fields) {
      const reasons = errors[input.name] ?? [];
      input.ariaInvalid = reasons.length ? "true" : null;
      fill(
        list,
        reasons.map((reason) => el("p", null, reason)),
      );
    }
    const first = fields.find(({ input }) => input.ariaInvalid)?.input;
    first?.focus();
    return Boolean(first);
  }

  /** @param {Record<string, string>} values */
  async function submit(values) {
    showReasons({});
    try {
      await guarded(shownFor, () => work(values));
    } catch (error) {
      if (!(error instanceof Problem && showReasons(error.errors ?? {}))) throw error;
    }
  }
  return node;
}
