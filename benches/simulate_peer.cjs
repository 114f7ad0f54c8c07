// The fight of ogres.txt or trolls.txt in dnd-combat-simulator. Prints its fights per CPU-second, once it is warm.
// Usage: node simulate_peer.cjs PATH-TO-THE-PACKAGE FIGHTS ogres|trolls

const [library = "", fights = "0", which = "ogres"] = process.argv.slice(2);
const dnd = require(library);

/** @param {any[]} members */
function side(members) {
  const party = new dnd.Party();
  members.forEach((member) => party.addMember(member));
  return party;
}

/**
 * Each attack is its sides, dice and damage bonus.
 * @param {string} name
 * @param {number[]} figures hit points, AC, initiative and the bonus to hit
 * @param {number[][]} attacks
 */
function fighter(name, figures, [first = [], ...more]) {
  const combatant = new dnd.Combatant(name, ...figures, ...first);
  more.forEach((attack) => combatant.addAttack(new dnd.Attack(...attack)));
  return combatant;
}

const combat = new dnd.Combat();
if (which === "ogres") {
  const sword = [8, 1, 6];
  const party = [
    fighter("Bran", [49, 18, 0, 7], [sword, sword]),
    fighter("Mira", [27, 15, 2, 7], [[10, 2, 0]]),
    fighter("Tam", [38, 16, 4, 7], [[6, 4, 4]]),
    fighter("Oda", [38, 18, 0, 6], [[8, 2, 3]]),
  ];
  combat.addParty(side(party), "party");
  combat.addParty(side([1, 2, 3, 4].map((n) => fighter(`Ogre ${n}`, [59, 11, -1, 6], [[8, 2, 4]]))), "foes");
} else {
  // It has no features, spells or regeneration, so Rage and Sneak Attack are in the damage and Mira throws Fire Bolts.
  const axe = [12, 1, 6];
  const sword = [8, 1, 6];
  const claw = [6, 2, 4];
  const party = [
    fighter("Grog", [75, 15, 0, 7], [axe, axe]),
    fighter("Vex", [52, 16, 4, 7], [[6, 5, 5]]),
    fighter("Pala", [60, 18, 0, 7], [sword, sword]),
    fighter("Mira", [44, 15, 2, 7], [[10, 2, 0]]),
  ];
  combat.addParty(side(party), "party");
  combat.addParty(side([1, 2, 3].map((n) => fighter(`Troll ${n}`, [84, 15, 1, 7], [[6, 1, 4], claw, claw]))), "foes");
}

/** @param {number} count */
function play(count) {
  let won = 0;
  for (let fight = 0; fight < count; fight++) {
    if (combat.runFight()[0].party_id === "party") won++;
    combat.reset();
  }
  return won / count;
}

play(10_000);
const before = process.cpuUsage();
const won = play(Number(fights));
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ rate: Number(fights) / ((user + system) / 1e6), won }));
