"""The figures in which the SRD 5.2 itself differs from the package, a monster a line.

A line maps a name to `null` if the book has no such monster, and otherwise to the fields that differ, with `null`
for one that is not there. Actions and features are corrected one by one in the same way.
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


def by(key: str, items: list[Json]) -> Json:
    return {item[key]: {field: value for field, value in item.items() if field != key} for item in items}


def listed(key: str, items: Json) -> list[Json]:
    return [{key: name} | item for name, item in items.items()]


def keyed(sheets: list[Json]) -> Json:
    """Sheets and their actions by name, and their features by id, so that a difference is small."""

    def parts(sheet: Json) -> Json:
        features = sheet.get("derived", {}).get("features", [])
        return {"actions": by("name", sheet.get("actions", [])), "derived": by("id", features)}

    return by("name", [sheet | parts(sheet) for sheet in sheets])


def unkeyed(sheets: Json) -> list[Json]:
    def whole(sheet: Json) -> Json:
        features = listed("id", sheet.pop("derived"))
        derived = {"derived": {"features": features}} if features else {}
        return sheet | {"actions": listed("name", sheet["actions"])} | derived

    return [whole(sheet) for sheet in listed("name", sheets)]


def record(package: list[Json], book: list[Json]) -> None:
    changes = sorted(difference(keyed(package), keyed(book)).items())
    lines = [json.dumps({name: change}, separators=(",", ":"), ensure_ascii=False) + "\n" for name, change in changes]
    FILE.write_text("".join(lines), encoding="utf-8", newline="\n")


def corrected(package: list[Json]) -> list[Json]:
    sheets = keyed(package)
    for line in FILE.read_text(encoding="utf-8").splitlines():
        sheets = merged(sheets, json.loads(line))
    return unkeyed(sheets)
