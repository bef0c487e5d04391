// What a banned player sees in place of every other screen: why, until when, and what is left to do.

import { erase, signOut } from "../../shared/client/account.js";
import { isBan, serviceNow, watchBans } from "../../shared/client/api.js";
import { mine } from "../../shared/client/player.js";
import { watchOtherTabs } from "../../shared/client/saved.js";
import { el } from "../../shared/render/dom.js";
import { icon } from "../../shared/render/icons.js";
import { appealButton } from "../../shared/ui/appealing.js";
import { confirmed } from "../../shared/ui/dialogs.js";
import { button } from "../../shared/ui/forms.js";
import { toast } from "../../shared/ui/notices.js";
import { go, reload, setTitle } from "../../shared/ui/router.js";
import { ERASURE } from "./account.js";
import { downloadButtons } from "./own-data.js";
import { lasting, matterRow } from "./rulings.js";

/**
 * @import { Problem } from "../../shared/client/api.js"
 * @import { Visit } from "../../shared/ui/router.js"
 */

const LONGEST_WAIT_MS = 2 ** 30;
const SIGNING_OUT =
  "The ban stays. An account can sign in again, but a guest with no recovery code is lost for good.";

export const showBansWhenMet = () =>
  watchBans(() => location.hash === "#/banned" || go("/banned", { replace: true }));

/** @returns {Promise<Problem | null>} */
async function banNow() {
  try {
    await mine("/me");
    return null;
  } catch (error) {
    if (isBan(error)) return /** @type {Problem} */ (error);
    throw error;
  }
}

/** @returns {Promise<Api.Appeal | undefined>} */
async function latestAppeal() {
  /** @type {Api.Page<Api.Appeal> | null} */
  const appeals = await mine("/me/appeals");
  return appeals?.results.find(({ against, stands }) => against === "banned" && stands);
}

/** @param {Visit} visit */
export async function bannedScreen({ show, signal }) {
  const [ban, appeal] = await Promise.all([banNow(), latestAppeal()]);
  if (signal.aborted) return;
  if (!ban) return go("/", { replace: true });
  watchOtherTabs("token", reload, signal);
  if (ban.until) {
    const left = Math.max(0, Date.parse(ban.until) - serviceNow()) + 2000;
    const ending = setTimeout(reload, Math.min(left, LONGEST_WAIT_MS));
    signal.addEventListener("abort", () => clearTimeout(ending));
  }

  async function check() {
    toast((await banNow()) ? "The ban still stands." : "You are no longer banned.", "help");
    reload();
  }
  /**
   * @param {Parameters<typeof confirmed>} question
   * @param {() => Promise<void>} act
   * @param {string} done
   */
  const leaving = (question, act, done) => async () => {
    if (!(await confirmed(...question))) return;
    await act();
    toast(done);
    reload();
  };
  const out = leaving(["Sign out?", SIGNING_OUT, "Sign out"], signOut, "You are signed out.");
  const gone = leaving(
    ["Erase everything?", ERASURE, "Erase for good"],
    erase,
    "Your data has been erased.",
  );

  setTitle("Banned");
  show(
    el(
      ".notice.stack",
      null,
      el(".medal", null, icon("lock")),
      el("h1", null, "You are banned"),
      el("p", null, `An admin has banned you ${lasting(ban.until)}. The reason given:`),
      el("p.quoted", { dir: "auto", tabindex: 0 }, ban.reason),
      el("p.muted", null, "While it lasts you cannot play or chat, and no ranking lists you."),
      appeal && el("ul.rows.appeal", null, matterRow(appeal)),
      el(
        ".actions",
        null,
        button(".btn-gold", check, "Check again"),
        appeal?.status !== "open" && appealButton({ against: "banned" }, "", reload),
        downloadButtons(),
        button("", out, "Sign out"),
        button("", gone, "Erase my data"),
      ),
    ),
  );
}
