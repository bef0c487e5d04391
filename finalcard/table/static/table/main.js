// The table's screens, by address.

import { gameScreen } from "./game/screen.js";
import { helpScreen } from "./screens/help.js";
import { homeScreen } from "./screens/home.js";
import { settingsScreen } from "./screens/settings.js";
import { botsScreen, passAndPlayScreen } from "./screens/setup.js";
import { startRouter } from "./ui/router.js";

startRouter([
  [/^$/, homeScreen],
  [/^\/bots$/, botsScreen],
  [/^\/pass$/, passAndPlayScreen],
  [/^\/match\/(?<id>[\w-]+)$/, gameScreen],
  [/^\/help$/, helpScreen],
  [/^\/settings$/, settingsScreen],
]);
