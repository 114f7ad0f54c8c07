// The fight of ogres.txt in dnd-combat-simulator. Prints its fights per CPU-second, once it is warm.
// Usage: node simulate_peer.cjs PATH-TO-THE-PACKAGE FIGHTS

const [library = "", fights = "0"] = process.argv.slice(2);
const dnd = require(library);

/** @param {any[]} members */
function side(members) {
  const party = new dnd.Party();
  members.forEach((member) => party.addMember(member));
  return party;
}

// Name, hit points, AC, initiative, bonus to hit, sides, dice and damage bonus.
const bran = new dnd.Combatant("Bran", 49, 18, 0, 7, 8, 1, 6);
bran.addAttack(new dnd.Attack(8, 1, 6));
const mira = new dnd.Combatant("Mira", 27, 15, 2, 7, 10, 2, 0);
const tam = new dnd.Combatant("Tam", 38, 16, 4, 7, 6, 4, 4);
const oda = new dnd.Combatant("Oda", 38, 18, 0, 6, 8, 2, 3);
const combat = new dnd.Combat();
combat.addParty(side([bran, mira, tam, oda]), "party");
combat.addParty(side([1, 2, 3, 4].map((n) => new dnd.Combatant(`Ogre ${n}`, 59, 11, -1, 6, 8, 2, 4))), "ogres");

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
