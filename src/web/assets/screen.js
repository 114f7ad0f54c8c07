// The one script that the game master's pages load.

import * as bar from "./bar.js";
import * as campaigns from "./campaigns.js";
import * as cards from "./cards.js";
import * as controls from "./controls.js";
import * as files from "./files.js";
import * as forecast from "./forecast.js";
import * as keys from "./keys.js";
import * as live from "./live.js";
import * as pad from "./pad.js";
import * as pointer from "./pointer.js";
import * as rules from "./rules.js";
import * as simulate from "./simulate.js";
import * as strike from "./strike.js";
import * as tips from "./tips.js";
import * as told from "./told.js";
import * as typeahead from "./typeahead.js";

told.start();
live.start();
// A finger that was held for a tip has pressed nothing, so this comes before what takes clicks.
tips.start();
pointer.start();
typeahead.start();
cards.start();
controls.start();
// A page that is turned towards the players has no command bar.
if (document.getElementById("command")) bar.start();
campaigns.start();
strike.start();
keys.start();
pad.start();
// On a phone the pages' names scroll sideways.
const here = document.querySelector(".top nav [aria-current]");
if (here?.parentElement) here.parentElement.scrollLeft = here.getBoundingClientRect().left - innerWidth / 2;
files.start();
forecast.start();
rules.start();
simulate.start();
