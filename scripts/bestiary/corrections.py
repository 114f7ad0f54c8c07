"""The figures in which the SRD 5.2 itself differs from the package, a monster a line.

A line maps a name to `null` if the book has no such monster, and otherwise to the fields that differ, with `null`
for one that is not there. Actions are corrected one by one in the same way.
"""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FILE = Path(__file__).with_name("corrections-5.2.jsonl")


def difference(old: Json, new: Json) -> Json:
    changed: Json = {key: None for key in old if key not in new}
    for key, value in new.items():
        if old.get(key) != value:
            nested = isinstance(value, dict) and isinstance(old.get(key), dict)
            changed[key] = difference(old[key], value) if nested else value
    return changed


def merged(old: Json, changes: Json) -> Json:
    new = dict(old)
    for key, value in changes.items():
        if value is None:
            new.pop(key, None)
        else:
            new[key] = merged(old.get(key, {}), value) if isinstance(value, dict) else value
    return new


def keyed(sheets: list[Json]) -> Json:
    """Sheets by name, and their actions by name, so that a difference is small."""

    def by_name(items: list[Json]) -> Json:
        return {item["name"]: {key: value for key, value in item.items() if key != "name"} for item in items}

    return by_name([sheet | {"actions": by_name(sheet.get("actions", []))} for sheet in sheets])


def listed(items: Json) -> list[Json]:
    return [{"name": name} | item for name, item in items.items()]


def record(package: list[Json], book: list[Json]) -> None:
    changes = sorted(difference(keyed(package), keyed(book)).items())
    lines = [json.dumps({name: change}, separators=(",", ":"), ensure_ascii=False) + "\n" for name, change in changes]
    FILE.write_text("".join(lines), encoding="utf-8", newline="\n")


def corrected(package: list[Json]) -> list[Json]:
    sheets = keyed(package)
    for line in FILE.read_text(encoding="utf-8").splitlines():
        sheets = merged(sheets, json.loads(line))
    return [sheet | {"actions": listed(sheet["actions"])} for sheet in listed(sheets)]
