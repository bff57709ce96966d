"""Writes docs/reference/ from the TableGen files. With --check, fails if it is out of date."""

import argparse
import json
import subprocess
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[1]
LLVM = Path("/usr/lib/llvm-22")
NOTICE = "<!-- Written by scripts/make_references.py. Edit the .td files instead. -->"

Record = dict[str, Any]


class Records:
    """The TableGen records of some files."""

    def __init__(self, files: Iterable[Path]) -> None:
        includes = "".join(f'include "{path.relative_to(CHECKOUT)}"\n' for path in sorted(files))
        command = [f"{LLVM}/bin/llvm-tblgen", "--dump-json", f"-I{CHECKOUT}", f"-I{LLVM}/include"]
        self.by_name = json.loads(subprocess.check_output(command, input=includes, text=True))

    def of_class(self, name: str) -> list[Record]:
        return [self.by_name[each] for each in self.by_name["!instanceof"][name]]

    def resolve(self, reference: Record) -> Record:
        return dict(self.by_name[reference["def"]])


def help_of(record: Record) -> list[str]:
    """The summary and the description, as paragraphs."""
    description = textwrap.dedent(record["description"] or "").strip()
    return [record["summary"].rstrip(".") + ".", *([description] if description else [])]


def passes_page() -> list[str]:
    records = Records(CHECKOUT.glob("compiler_core/**/Pass.td"))
    paragraphs = ["# Passes", "MLIR's own passes are there too: `stairwell-opt --list-passes`."]
    for each in sorted(records.of_class("PassBase"), key=lambda record: record["argument"]):
        paragraphs += [f"## `{each['argument']}`", *help_of(each)]
        rows = ["| Option | Default | Meaning |", "|---|---|---|"]
        for option in map(records.resolve, each["options"]):
            default = option["defaultValue"].strip('"')
            meaning = option["description"].replace("|", "\\|")
            rows.append(f"| `{option['argument']}` | {default} | {meaning} |")
        if each["options"]:
            paragraphs.append("\n".join(rows))
    return paragraphs


def parameters_of(records: Records, values: Record) -> tuple[list[str], list[str]]:
    """The operands or results of an op, and its attributes."""
    plain, attributes = [], []
    for reference, name in values["args"]:
        kind = records.resolve(reference)
        kind = records.resolve(kind["constraint"]) if "constraint" in kind else kind
        if "Attr" in kind["!superclasses"]:
            default = kind["defaultValue"]
            attributes.append(f"{name} = {default}" if default else name + "?" * kind["isOptional"])
        elif "Variadic" in kind["!superclasses"]:
            plain.append(f"{name}...")
        else:
            optional = "Optional" in kind["!superclasses"] or kind["summary"].endswith("or none")
            plain.append(f"{name or 'result'}{'?' * optional}")
    return plain, attributes


def signature_of(records: Records, op: Record) -> str:
    operands, attributes = parameters_of(records, op["arguments"])
    results, _ = parameters_of(records, op["results"])
    signature = f"({', '.join(operands)})"
    signature += f" {{{', '.join(attributes)}}}" if attributes else ""
    return signature + (f" -> {', '.join(results)}" if results else "")


def dialect_page(definition: Path) -> list[str]:
    [dialect] = Records([definition]).of_class("Dialect")
    name = dialect["name"]
    sections = {}
    # Families are read apart, as the build reads them, since their local names may clash.
    for family in definition.parent.glob("*Ops.td"):
        records = Records([family])
        for op in records.of_class("Op"):
            heading = f"## `{name}.{op['opName']}`"
            sections[heading] = [heading, f"`{signature_of(records, op)}`", *help_of(op)]
    paragraphs = [f"# The `{name}` dialect", *help_of(dialect)]
    paragraphs.append("Each op is shown as `(operands) {attributes} -> results`; `?` is optional.")
    return paragraphs + [each for heading in sorted(sections) for each in sections[heading]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    pages = {"passes": passes_page()}
    for path in CHECKOUT.glob("compiler_core/**/*Dialect.td"):
        pages[path.stem.removesuffix("Dialect").lower()] = dialect_page(path)
    for name, paragraphs in pages.items():
        path = CHECKOUT / "docs" / "reference" / f"{name}.md"
        text = "\n\n".join([NOTICE, *paragraphs]) + "\n"
        if not check:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            print(f"{path} is out of date; run scripts/make_references.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
