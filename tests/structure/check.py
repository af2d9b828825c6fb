"""Checks the sources against the manual: the order of folders, and the names in the namespace."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ["kernel", "schema", "observers", "tools"]


def read_layers() -> dict[Path, dict[Path, int]]:
    """For each drawing in architecture.md, its root and the height of each of its folders."""
    page = (ROOT / "docs/architecture.md").read_text()
    drawings = {}
    for root, body in re.findall(r"^```text layers\n(\S+)\n(.*?)^```", page, re.M | re.S):
        rows = [row.strip().split("  ")[0].split() for row in reversed(body.splitlines())]
        drawings[ROOT / root] = {
            ROOT / root / folder: height for height, row in enumerate(rows) for folder in row
        }
    return drawings


def layer_faults() -> Iterator[str]:
    drawings = read_layers()
    if len(drawings) != len(LIBRARIES):
        yield "docs/architecture.md must draw each library"
    for root, heights in drawings.items():
        for source in sorted(root.rglob("*.[ch]pp")):
            name = source.relative_to(ROOT)
            if source.parent not in heights:
                yield f"{name}: its folder is not in docs/architecture.md"
                continue
            for header in re.findall(r"^#include <(lockstep/.*)>", source.read_text(), re.M):
                folder = (root.parents[len(root.relative_to(ROOT).parts) - 2] / header).parent
                is_other = folder != source.parent and (folder / Path(header).name).exists()
                if is_other and heights.get(folder, -1) >= heights[source.parent]:
                    yield f"{name}: <{header}> is not from a folder below"


def declared_names(compiler: str, headers: list[str]) -> set[str]:
    listing = subprocess.run(
        [compiler, "-x", "c++", "-std=c++20", "-w", "-fsyntax-only", "-Xclang", "-ast-list", "-"]
        + [f"-I{ROOT / library}" for library in LIBRARIES],
        input="".join(f"#include {header}\n" for header in headers),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    return set(re.findall(r"^lockstep::(\w+)$", listing, re.M))


def name_faults(compiler: str) -> Iterator[str]:
    """Each header must add just the names that names.md lists under it."""
    sections = re.findall(
        r"^## `(<.*?>)`\n(.*?)(?=^## |\Z)", (ROOT / "docs/names.md").read_text(), re.M | re.S
    )
    listed = {
        header: set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*", body, re.M))))
        for header, body in sections
    }
    first = sections[0][0]
    for header in listed:
        wanted = listed[first] | listed[header]
        declared = declared_names(compiler, [first, header])
        for name in sorted(declared - wanted):
            yield f"{header} declares lockstep::{name}, which belongs in lockstep::detail"
        for name in sorted(wanted - declared):
            yield f"docs/names.md lists {name}, which {header} does not declare"


def main() -> None:
    faults = [*layer_faults(), *name_faults(sys.argv[1])]
    sys.exit("\n".join(faults) if faults else 0)


if __name__ == "__main__":
    main()
