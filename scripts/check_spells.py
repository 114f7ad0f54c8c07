#!/usr/bin/env python3
"""Check the built-in spells against the text of the SRDs, and list what differs.

usage: check_spells.py FOLDER

FOLDER holds 5.1-spells.json (a list in the format of the 5e-bits database) and 5.2-spells.md (the chapter as Markdown).
Dice, saves and scaling are read from each spell's wording, and never from a data set's own fields for them.
"""

import json
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LIBRARY = Path(__file__).resolve().parent.parent / "src" / "pack" / "library"
TYPES = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
ABILITIES = "strength|dexterity|constitution|intelligence|wisdom|charisma"
MINUTES = {"round": 0, "minute": 1, "hour": 60, "day": 1440}

Data = dict[str, Any]
Dice = tuple[int, int]

# Where the data is meant to differ from this script's reading: the editions, the spell and the check, with why.
KNOWN = {
    ("5.1", "animal-friendship", "more targets"): "the file has no wording for higher slots, so SRD 5.2's holds",
    ("5.1", "heroism", "more targets"): "the same",
    ("5.1", "animate-objects", "attack"): "its attacks are in a table",
    ("5.1", "faithful-hound", "attack"): "the bite is not called a spell attack",
    ("5.1", "ray-of-enfeeblement", "half"): "what is halved is the target's own damage",
    ("5.2", "simulacrum", "half"): "what is halved is hit points",
    ("5.2", "true-strike", "scaling"): "its first die comes with the first step",
    ("5.1 5.2", "earthquake", "half"): "falling buildings are left to the table",
    ("5.1 5.2", "forcecage", "save"): "only one who teleports out makes it, as its line says",
    ("5.1 5.2", "magic-circle", "save"): "only one who teleports in makes it, as its line says",
    ("5.1", "hallow", "save"): "it is against an effect that is left to the table",
}


@dataclass
class Printed:
    """One spell as an SRD has it. `text` and `higher` are in lower case."""

    name: str
    level: int
    school: str
    classes: set[str]
    casting: str
    components: str
    duration: str
    concentration: bool
    text: str
    higher: str

    @property
    def id(self) -> str:
        return re.sub("[^a-z]+", "-", re.sub("['’]", "", self.name.lower()))


def tidy(text: str) -> str:
    # Scanned text has the letter l for the digit 1, and spaces inside dice.
    text = re.sub(r"(?<=\dd)l(?=\d)", "1", re.sub(r"<[^>]*>|[*_]", " ", text).lower())
    return re.sub(r"(?<=\dd) (?=\d)", "", re.sub(r"\s+", " ", text))


def read_2014(path: Path) -> Iterator[Printed]:
    for it in json.loads(path.read_text(encoding="utf-8")):
        yield Printed(
            name=it["name"],
            level=it["level"],
            school=it["school"]["index"],
            classes={one["index"] for one in it["classes"]},
            casting=it["casting_time"].lower(),
            components="".join(it["components"]),
            duration=it["duration"].lower(),
            concentration=it["concentration"],
            text=tidy(" ".join(it["desc"])),
            higher=tidy(" ".join(it.get("higher_level", []))),
        )


def read_2024(path: Path) -> Iterator[Printed]:
    head = r"^#### ([^\n]+)\n\n_(?:Level (\d) (\w+)|(\w+) Cantrip) \(([^)]*)\)_\n"
    parts = re.split(head, path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)[1:]
    for name, level, school, cantrip, classes, body in zip(*[iter(parts)] * 6, strict=True):
        fields = {key.rstrip("s"): value for key, value in re.findall(r"\*\*([A-Z][\w ]+):\*\* (.*)", body)}
        text = re.sub(r"\*\*[A-Z][\w ]+:\*\* .*", "", body)
        higher = r"_+(?:Using a Higher-Level Spell Slot|Cantrip Upgrade)\._+(.*)"
        yield Printed(
            name=name,
            level=int(level or 0),
            school=(school or cantrip).lower(),
            classes=set(re.split(r",\s*", classes.lower())),
            casting=fields["Casting Time"].lower(),
            components=fields["Component"].split("(")[0],
            duration=fields["Duration"].lower(),
            concentration="Concentration" in fields["Duration"],
            text=tidy(re.sub(higher, "", text)),
            higher=tidy(" ".join(re.findall(higher, text))),
        )


def tables(value: Any) -> Iterator[Data]:
    """Every table in a spell's data, however deep."""
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        yield from tables(inner)


def work_out(formula: object, level: int, above: int = 0, cantrip: int = 1) -> tuple[list[Dice], int]:
    """A formula's dice and its number, for a caster whose modifiers are 0."""
    known = {"above": above, "slot": level + above, "cantrip": cantrip}

    def by_slot(rows: re.Match[str]) -> str:
        pairs = [tuple(map(int, row.split(":"))) for row in rows[1].split(",")]
        return str(max((row for row in pairs if row[0] <= known["slot"]), default=(0, 0))[1])

    def number(text: str) -> int:
        if not re.fullmatch(r"(?:[-+*/(),\d]|max|min)+", text):
            raise ValueError(f"{formula} is no formula")
        return int(eval(text.replace("/", "//"), {"__builtins__": {}, "max": max, "min": min}))

    def take(found: re.Match[str]) -> str:
        dice.append((number(found[1]), int(found[2])))
        return "0"

    dice: list[Dice] = []
    text = re.sub(r"slot\[(.*?)\]", by_slot, str(formula))
    text = re.sub(r"\b(?!max\b|min\b)[a-z]{3,}", lambda word: str(known.get(word[0], 0)), text)
    flat = number(re.sub(r"(\d+|\((?:[^()]|\([^()]*\))*\))d(\d+)", take, text))
    return [it for it in dice if it[0]], flat


def damage(data: Data) -> Iterator[tuple[str, str]]:
    """Each formula of damage with its type, which is empty for that of the blow."""
    for table in tables(data):
        found = table.get("damage", [])
        for one in [found] if isinstance(found, str) else found:
            formula, _, kind = one.partition(" ")
            yield formula, kind


def amounts(data: Data) -> list[str]:
    keys = ("heal", "temporary", "pool", "add", "reduce", "amount", "max-hp")
    others = [str(table[key]) for table in tables(data) for key in keys if key in table]
    return [formula for formula, _ in damage(data)] + others


def dice_in(text: str) -> set[Dice]:
    return {(int(count or 1), int(sides)) for count, sides in re.findall(r"\b(\d*)d(\d+)", text)}


def check_heading(printed: Printed, data: Data) -> Iterator[tuple[str, object, object]]:
    spell = data["spell"]
    yield "level", spell["level"], printed.level
    yield "school", spell["school"], printed.school
    yield "classes", sorted(spell["classes"]), sorted(printed.classes)
    yield "concentration", spell.get("concentration", False), printed.concentration
    span = re.search(r"(\d+) (round|minute|hour|day)", printed.duration)
    minutes = int(span[1]) * MINUTES[span[2]] if span else 0
    if span and span[2] == "round":
        minutes = int(span[1]) // 6
    yield "duration", work_out(spell.get("minutes", 0), printed.level)[1], minutes
    yield "hands", spell.get("handless", False), not set("SM") & set(printed.components)
    yield "slow", spell.get("slow", False), bool(re.match(r"\d+ (minute|hour)", printed.casting))
    timing = re.match("(?:1 )?(bonus|reaction)", printed.casting)
    yield "timing", data.get("triggers", [{}])[0].get("takes"), timing and timing[1]


def check_rolls(printed: Printed, data: Data) -> Iterator[tuple[str, object, object]]:
    parts = list(tables(data))
    saves = {it["save"] for it in parts if "save" in it} | {it["save-ends"] for it in parts if "save-ends" in it}
    lead = r"\b(?:an?|make|successful|another|new|dc \d+)"
    forces = rf"{lead} ({ABILITIES}) saving throw|({ABILITIES}) saving throw ?:|saving throw of ({ABILITIES})"
    yield "save", sorted(saves), sorted({"".join(found)[:3] for found in re.findall(forces, printed.text)})
    halves = r"half as much|half the (initial )?damage|half damage"
    is_halved = any(
        it.get("half") or ("name" in it and "save" in it.get("roll", "") and "damage" in it) for it in parts
    )
    yield "half", is_halved, bool(re.search(halves, printed.text))
    attacks = {it["roll"].removesuffix("-attack") for it in parts if str(it.get("roll")).endswith("-attack")}
    wanted = set(re.findall(r"(melee|ranged) (?:spell attack|attack roll ?:)", printed.text))
    yield "attack", sorted(attacks), sorted(wanted)


def check_dice(printed: Printed, data: Data) -> Iterator[tuple[str, object, object]]:
    """The data's dice are the text's, and the text's dice of damage or healing are in the data or in its own line."""
    ours = {it for formula in amounts(data) for it in work_out(formula, printed.level)[0]}
    yield "dice", sorted(ours - dice_in(printed.text)), []
    said = " ".join([data.get("text", ""), *(it.get("remind", "") for it in tables(data))])
    counted = r"\d+d\d+(?= (?:\+ \d+ )?(?:\w+ )?(?:damage|(?:temporary )?hit points))|(?<=equal to )\d+d\d+"
    yield "missing dice", sorted(dice_in(" ".join(re.findall(counted, printed.text))) - ours - dice_in(said)), []
    for formula, kind in damage(data):
        dice = work_out(formula, printed.level)[0]
        if kind not in ("", "chosen") and dice:
            sentences = [it for it in printed.text.split(". ") if dice[0] in dice_in(it)]
            named = re.findall(TYPES, " ".join(sentences)) or re.findall(TYPES, printed.text)[:1]
            yield "type", kind, kind if kind in named else named
        if dice and (flat := work_out(formula, 0)[1]):
            yield "bonus", True, bool(re.search(rf"d{dice[0][1]} ?\+ ?{flat}\b", printed.text))
    if any(kind == "chosen" for _, kind in damage(data)):
        options = {one for it in tables(data) for one in it.get("options", []) if re.fullmatch(TYPES, one)}
        yield "type", sorted(it for it in options if it not in printed.text), []


def check_scaling(printed: Printed, data: Data) -> Iterator[tuple[str, object, object]]:
    """What two more slot levels, or the first step of a cantrip, add in dice, hit points, rays and targets."""

    def growth(formula: object) -> tuple[set[Dice], int]:
        low = work_out(formula, printed.level)
        high = work_out(formula, printed.level, *((2, 1) if printed.level else (0, 2)))
        had = {sides: count for count, sides in low[0]}
        return {(count - had.get(sides, 0), sides) for count, sides in high[0] if count != had.get(sides, 0)}, high[
            1
        ] - low[1]

    text = printed.higher or (printed.text if printed.level == 0 else "")
    steps = 1 if printed.level == 0 or "every two" in text else 2
    grows = re.findall(r"(?:increases? by|additional|extra|roll an additional) (\d+d\d+)", text)
    grows += re.findall(r"\d+d\d+", text) if grows and printed.level else []
    wanted = {(count * steps, sides) for count, sides in dice_in(" ".join(grows))}
    yield "scaling", sorted({it for formula in amounts(data) for it in growth(formula)[0]}), sorted(wanted)
    flat = re.search(r"(?:increases? by|additional|gain) (?:an additional )?(\d+)\b(?! feet| hour)", printed.higher)
    if flat and re.search("hit points|healing", printed.higher) and not wanted:
        yield "flat scaling", max(growth(it)[1] for it in amounts(data) or ["0"]), 2 * int(flat[1])
    counts = [
        growth(it[key])[1] for it in tables(data.get("triggers", [])) for key in ("times", "targets") if key in it
    ]
    more = r"(?:one|target an) (?:more|additional) (?:dart|ray|bolt|(?:willing )?creature|humanoid|beast)\b|two beams"
    yield "more targets", max(counts, default=0), steps if re.search(more, text) else 0


def differences(edition: str, spells: list[Printed], library: Data) -> Iterator[tuple[str, str, str]]:
    for printed in spells:
        if printed.id not in library:
            yield printed.id, "missing", "it is not in the library"
            continue
        for check in (check_heading, check_rolls, check_dice, check_scaling):
            for what, ours, theirs in check(printed, library[printed.id]):
                if ours != theirs:
                    yield printed.id, what, f"the data has {ours}, and SRD {edition} has {theirs}"


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    try:
        texts = {"5.1": list(read_2014(folder / "5.1-spells.json")), "5.2": list(read_2024(folder / "5.2-spells.md"))}
    except OSError as error:
        sys.exit(f"{error}. Name the folder that holds both files.")
    library: Data = {}
    faults = 0
    for edition, spells in texts.items():
        own = tomllib.loads((LIBRARY / f"spells-{edition}.toml").read_text(encoding="utf-8"))["spells"]
        library |= own
        found = list(differences(edition, spells, library))
        found += [(id, "extra", "the SRD lacks it") for id in own.keys() - {it.id for it in spells}]
        known = {(id, what) for editions, id, what in KNOWN if edition in editions}
        wrong = [f"{edition} {id}, {what}: {detail}" for id, what, detail in found if (id, what) not in known]
        stale = known - {(id, what) for id, what, _ in found}
        wrong += [f"{edition} {id}, {what}: it is in KNOWN, and no longer differs" for id, what in sorted(stale)]
        print(
            *wrong,
            f"SRD {edition}: {len(spells)} spells, {len(wrong)} faults, {len(known)} known differences",
            sep="\n",
        )
        faults += len(wrong)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
