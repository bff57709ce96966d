"""Brings translations/*.ts up to date with the sources, to be filled in with Qt Linguist.

With --check it changes nothing, and fails on a string that is untranslated or lacks a placeholder.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

CHECKOUT = Path(__file__).resolve().parents[1]
LUPDATE = "/usr/lib/qt6/bin/lupdate"


def update(catalogue: Path) -> None:
    options = ["-silent", "-no-obsolete", "-locations", "none", "-extensions", "cpp,h", "-I", "."]
    if catalogue.stem.endswith("_en"):
        options.append("-pluralonly")
    sources = ["app/main", "app/window", "views"]
    subprocess.run([LUPDATE, *options, *sources, "-ts", catalogue], cwd=CHECKOUT, check=True)


def placeholders(text: str) -> set[str]:
    return set(re.findall(r"%L?(?:\d+|n)", text))


def faults(catalogue: Path) -> list[str]:
    found = []
    for message in ElementTree.parse(catalogue).iter("message"):
        source = message.findtext("source", "")
        translation = message.find("translation")
        assert translation is not None
        forms = [form.text or "" for form in list(translation) or [translation]]
        if translation.get("type") == "unfinished" or not all(forms):
            found.append(f"{catalogue.name}: untranslated: {source!r}")
        elif any(placeholders(form) != placeholders(source) for form in forms):
            found.append(f"{catalogue.name}: other placeholders than in {source!r}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    is_check = parser.parse_args().check
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        for catalogue in sorted((CHECKOUT / "translations").glob("*.ts")):
            if is_check:
                catalogue = Path(shutil.copy(catalogue, scratch))
            update(catalogue)
            found += faults(catalogue)
    print(*found, f"{len(found)} strings need a translation", sep="\n")
    return 1 if found and is_check else 0


if __name__ == "__main__":
    sys.exit(main())
