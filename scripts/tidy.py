"""Runs clang-tidy on the project's sources, or on those below the given paths.

A source is skipped when it has passed before, in any checkout, with the same text, the same
project headers and the same checks.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stairwell" / "tidy"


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


def passes(source: Path) -> bool:
    marker = PASSED / fingerprint(source)
    if marker.exists():
        return True
    command = ["clang-tidy-22", "--quiet", "-p", str(BUILD), str(source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        print(result.stdout or result.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    wanted = [Path(argument).resolve() for argument in sys.argv[1:]] or [ROOT]
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    sources = sorted(
        source
        for source in {Path(entry["file"]) for entry in entries}
        if not source.is_relative_to(BUILD) and any(map(source.is_relative_to, wanted))
    )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {failures} of {len(sources)} files have findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
