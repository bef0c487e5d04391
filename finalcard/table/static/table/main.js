// The table's screens, by address.

import { startRouter } from "../shared/ui/router.js";
import { analysisScreen } from "./analysis/screen.js";
import { gameScreen } from "./game/screen.js";
import { profileScreen } from "./players/profile.js";
import { poolScreen } from "./pools/waiting.js";
import { roomScreen, roomsScreen } from "./rooms/doors.js";
import { accountScreen } from "./screens/account.js";
import { bannedScreen, showBansWhenMet } from "./screens/banned.js";
import { claimScreen } from "./screens/claim.js";
import { consentScreen, isAskingConsent } from "./screens/consent.js";
import { dailyScreen } from "./screens/daily.js";
import { helpScreen } from "./screens/help.js";
import { homeScreen } from "./screens/home.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { recordScreen } from "./screens/record.js";
import { settingsScreen } from "./screens/settings.js";
import { botsScreen, passAndPlayScreen } from "./screens/setup.js";
import { recoverScreen } from "./screens/signing-in.js";
import { newTournamentScreen, tournamentsScreen } from "./tournaments/doors.js";
import { tournamentScreen } from "./tournaments/screen.js";

// A screen that has an address of its own, for the sake of a link's preview.
if (location.pathname !== "/" && !isAskingConsent)
  history.replaceState(null, "", `/${location.hash || `#${location.pathname}`}`);

import { startInvites } from "./social/invites.js";
import { startPush } from "./social/push.js";

showBansWhenMet();
startPush();
startInvites();
startRouter([
  [/^$/, isAskingConsent ? consentScreen : homeScreen],
  [/^\/bots$/, botsScreen],
  [/^\/pass$/, passAndPlayScreen],
  [/^\/match\/(?<link>.+)$/, gameScreen],
  [/^\/pool\/(?<id>\w+)$/, poolScreen],
  [/^\/rooms$/, roomsScreen],
  [/^\/room\/(?<link>.+)$/, roomScreen],
  [/^\/daily(?:\/(?<date>[\w-]+))?$/, dailyScreen],
  [/^\/daily\/(?<date>[\w-]+)\/analysis$/, analysisScreen],
  [/^\/tournaments$/, tournamentsScreen],
  [/^\/tournaments\/new$/, newTournamentScreen],
  [/^\/tournament\/(?<id>[\w-]+)$/, tournamentScreen],
  [/^\/record$/, recordScreen],
  [/^\/leaderboard$/, leaderboardScreen],
  [/^\/players\/(?<who>[^/?#]+)$/, profileScreen],
  [/^\/account$/, accountScreen],
  [/^\/recover$/, recoverScreen],
  [/^\/claim\/(?<secret>[\w-]+)/, claimScreen],
  [/^\/banned$/, bannedScreen],
  [/^\/help$/, helpScreen],
  [/^\/settings$/, settingsScreen],
]);
