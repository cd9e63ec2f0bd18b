#!/usr/bin/env python3
"""Writes web/schema/schema_org_names.inc to standard output.

usage: tools/schema_org_names.py DATE SCHEMA.d.ts...

Each file is the schema.d.ts of a release of the schema-dts package, newest first. Older ones add
the names that schema.org has since dropped. DATE is that of the newest.
"""

import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

ENUMERATIONS = ("EventStatusType", "ItemAvailability", "OfferItemCondition")
# Retired, and on no type, so the package lacks it.
OTHER_PROPERTIES = {"interactionCount"}


def read_subtypes(source: str) -> dict[str, set[str]]:
    unions = dict(re.findall(r"(?m)^export (?:declare )?type (\w+)(?:<[^>]*>)? = (.*);$", source))
    types = {name for name in unions if f'"@type": "{name.lstrip("_")}"' in source}
    subtypes = {name: set(re.findall(r"(?<![\"/])\b\w+", unions[name])) & types for name in types}
    # A retired type is in no union, and only its interface tells its parent.
    placed = set().union(*subtypes.values())
    for name, parent in re.findall(r"interface (\w+)(?:Leaf|Base) extends (\w+)Base", source):
        if name in types - placed and parent in types - {name}:
            subtypes[parent].add(name)
    data_types = {"DataType"}
    for _ in range(2):
        for name in list(data_types):
            subtypes[name] = set(re.findall(r"\b[A-Z]\w+", unions.get(name, ""))) & unions.keys()
            subtypes[name] = {each for each in subtypes[name] if not each.endswith("Leaf")}
            data_types |= subtypes[name]
    return {name.lstrip("_"): {each.lstrip("_") for each in subtypes[name]} for name in subtypes}


def wrapped(names: set[str], head: str = "") -> str:
    return textwrap.fill(" ".join(sorted(names)), 100, initial_indent=head)


def main(date: str, *paths: str) -> None:
    sources = [Path(path).read_text() for path in paths]
    subtypes: dict[str, set[str]] = defaultdict(set)
    properties = set(OTHER_PROPERTIES)
    for source in sources:
        known = set().union(*subtypes.values())
        for parent, children in read_subtypes(source).items():
            subtypes[parent] |= children - known
        properties |= set(re.findall(r'(?m)^    "(\w+)"\?:', source))
    placed = set().union(*subtypes.values())
    subtypes["Thing"] |= subtypes.keys() - placed - {"Thing", "DataType"}

    print(f"""\
// The names of the schema.org vocabulary as of {date}, with its pending and retired terms.
// Schema.org is the work of its sponsors and the W3C Schema.org Community Group. The names were
// listed from Google's schema-dts package by tools/schema_org_names.py.

// A name with a colon is a type, and the names after it are its subtypes.
constexpr char kSubtypes[] = R"(""")
    for parent, children in sorted(subtypes.items()):
        if children:
            print(wrapped(children, f"{parent}: "))
    print(')";\n\n// In the same form, the members of some enumerations.')
    print('constexpr char kMembers[] = R"(')
    for name in ENUMERATIONS:
        union = re.findall(rf"(?m)^export type {name} = .*", sources[0])[0]
        print(wrapped(set(re.findall(r'"(\w+)"', union)), f"{name}: "))
    print(f')";\n\nconstexpr char kProperties[] = R"(\n{wrapped(properties)}\n)";')


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
