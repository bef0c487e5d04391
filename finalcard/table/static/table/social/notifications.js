// The switch for notifications, or the reason why this browser cannot have them.

import { el, fill } from "../../shared/render/dom.js";
import { keepingFocus, toggle } from "../../shared/ui/forms.js";
import { complain } from "../../shared/ui/notices.js";
import { canPush, isPushOn, turnPushOff, turnPushOn } from "./push.js";

const HINT = "For your turns and invitations, on this device, when you are not looking.";
const HOME_SCREEN_FIRST =
  "On an iPhone or iPad, notifications need the home screen first. Choose Share, then Add to Home" +
  " Screen, and open Final Card from there. Sign in there, or use a recovery code, and turn them on.";

function obstacle() {
  if (canPush)
    return (
      Notification.permission === "denied" &&
      "This browser blocks notifications from this site. Allow them in its settings, then reload."
    );
  if (!isSecureContext) return "Notifications need this site to be served over HTTPS.";
  // Only Apple's browsers have this, and it is true on the home screen.
  const isAppleTab = "standalone" in navigator && !navigator.standalone;
  return isAppleTab ? HOME_SCREEN_FIRST : "This browser cannot show notifications.";
}

export function notificationSwitch() {
  const root = el(".switches");

  /** @param {boolean} wanted */
  async function change(wanted) {
    await (wanted ? turnPushOn() : turnPushOff()).catch(complain);
    keepingFocus(root, draw);
  }

  function draw() {
    const why = obstacle();
    fill(
      root,
      why ? el("p.muted.small", null, why) : toggle("Notify me", HINT, isPushOn(), change),
    );
  }

  draw();
  return root;
}
