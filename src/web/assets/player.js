// The one script that a player's page and the shared view load.

import * as cards from "./cards.js";
import * as controls from "./controls.js";
import * as live from "./live.js";
import * as pointer from "./pointer.js";
import * as tips from "./tips.js";
import * as typeahead from "./typeahead.js";

live.start();
tips.start();
pointer.start();
typeahead.start();
cards.start();
controls.start();
