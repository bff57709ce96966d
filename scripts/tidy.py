"""Runs clang-tidy on the project's sources, or on those below the given paths.

A source is skipped when it has passed before, in any checkout, with the same text, the same project
headers and the same checks. Most of a run goes into reading the precompiled header, so sources that
have the same flags and namespaces are checked several at a time, as one file. Those that do not
compile in that company, mostly since two use the same name, try again in smaller batches.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stairwell" / "tidy"
BATCH_SIZES = 32, 16, 8, 3, 1
DIAGNOSTIC = re.compile(r"^(.+?):\d+:\d+: error: .*\[([\w.-]+)[^[]*\]$", re.MULTILINE)

Flags = tuple[str, ...]
# With whether they use LLVM's namespace, many of whose names MLIR's has too.
Kind = tuple[Flags, bool]


@cache
def included_by(source: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE)
    candidates = (folder / name for name in names for folder in (ROOT, source.parent))
    return [path for path in candidates if path.is_file()]


def fingerprint(source: Path) -> str:
    files = [source]
    for file in files:
        files.extend(header for header in included_by(file) if header not in files)
    digest = hashlib.sha256((ROOT / ".clang-tidy").read_bytes())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def flags_of(command: str) -> Flags:
    words = shlex.split(command)
    return tuple(words[1 : words.index("-o")])


def check(sources: list[Path], flags: Flags) -> tuple[bool, list[Path]]:
    """Whether there was no finding, and the sources that must try again."""
    with tempfile.NamedTemporaryFile("w", suffix=sources[0].suffix) as whole:
        whole.writelines(f'#include "{source}"\n' for source in sources)
        whole.flush()
        command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", whole.name]
        command += ["--", *flags, "-ferror-limit=0"]
        result = subprocess.run(command, capture_output=True, text=True)
    errors = [(Path(path), name) for path, name in DIAGNOSTIC.findall(result.stdout)]
    clashing = {path for path, name in errors if name.startswith("clang-diagnostic")}
    if clashing and len(sources) > 1:
        # Errors in headers follow from those in the sources.
        has_findings = any(path not in clashing for path, _ in errors)
        clashing &= set(sources)
        if has_findings or not clashing:
            return True, sources
    elif result.returncode:
        print(result.stdout or result.stderr, flush=True)
        return False, []
    for source in set(sources) - clashing:
        (PASSED / fingerprint(source)).touch()
    return True, sorted(clashing)


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    wanted = [Path(argument).resolve() for argument in sys.argv[1:]] or [ROOT]
    # Flags may hold paths relative to it.
    os.chdir(BUILD)
    by_kind: dict[Kind, list[Path]] = defaultdict(list)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        is_wanted = not source.is_relative_to(BUILD) and any(map(source.is_relative_to, wanted))
        if is_wanted and not (PASSED / fingerprint(source)).exists():
            uses_llvm = "using namespace llvm;" in source.read_text()
            by_kind[flags_of(entry["command"]), uses_llvm].append(source)
    count = sum(map(len, by_kind.values()))
    is_clean = True
    for size in BATCH_SIZES:
        batches = [
            (sources[first : first + size], kind)
            for kind, sources in by_kind.items()
            for first in range(0, len(sources), size)
        ]
        by_kind.clear()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            verdicts = pool.map(lambda batch: check(batch[0], batch[1][0]), batches)
            for (_, kind), (passed, again) in zip(batches, verdicts, strict=True):
                is_clean &= passed
                by_kind[kind] += again
    print(f"clang-tidy: checked {count} changed files; {'no' if is_clean else 'some'} findings")
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
