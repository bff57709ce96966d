"""Runs clang-tidy on the project's sources, or on those below the given paths.

A source is skipped when it has passed before, in any checkout, with the same text, the same
project headers and the same checks. Most of a run goes into reading the precompiled header, so
sources that have the same flags are checked several at a time, as one file.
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
BATCH = 12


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


def flags_of(command: str) -> tuple[str, ...]:
    words = shlex.split(command)
    return tuple(words[1 : words.index("-o")])


def passes(sources: list[Path], flags: tuple[str, ...]) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=sources[0].suffix) as whole:
        whole.writelines(f'#include "{source}"\n' for source in sources)
        whole.flush()
        # Far cheaper than finding out from clang-tidy that two sources use the same name.
        probe = ["clang-22", "-fsyntax-only", *flags, whole.name]
        if len(sources) > 1 and subprocess.run(probe, capture_output=True).returncode:
            half = len(sources) // 2
            return all([passes(sources[:half], flags), passes(sources[half:], flags)])
        command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", whole.name]
        result = subprocess.run([*command, "--", *flags], capture_output=True, text=True)
    if result.returncode:
        print(result.stdout or result.stderr, flush=True)
        return False
    for source in sources:
        (PASSED / fingerprint(source)).touch()
    return True


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    wanted = [Path(argument).resolve() for argument in sys.argv[1:]] or [ROOT]
    # Flags may hold paths relative to it.
    os.chdir(BUILD)
    by_flags: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        is_wanted = not source.is_relative_to(BUILD) and any(map(source.is_relative_to, wanted))
        if is_wanted and not (PASSED / fingerprint(source)).exists():
            by_flags[flags_of(entry["command"])].append(source)
    batches = [
        (sources[first : first + BATCH], flags)
        for flags, sources in by_flags.items()
        for first in range(0, len(sources), BATCH)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        is_clean = all(list(pool.map(lambda batch: passes(*batch), batches)))
    count = sum(map(len, by_flags.values()))
    print(f"clang-tidy: checked {count} changed files; {'no' if is_clean else 'some'} findings")
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
