// The one script that a player's page and the shared view load.

import * as cards from "./cards.js";
import * as controls from "./controls.js";
import * as fit from "./fit.js";
import * as intents from "./intents.js";
import * as kept from "./kept.js";
import * as link from "./link.js";
import * as live from "./live.js";
import * as pointer from "./pointer.js";
import * as signals from "./signals.js";
import * as tips from "./tips.js";
import * as typeahead from "./typeahead.js";

link.start();
live.start();
tips.start();
pointer.start();
typeahead.start();
cards.start();
controls.start();
if (document.body.matches(".phone")) {
  kept.start();
  intents.start();
  signals.start();
} else if (document.body.matches(".television")) {
  fit.start();
}
