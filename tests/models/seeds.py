"""The command line of the random tests: FIRST_SEED COUNT."""

import sys
from collections.abc import Callable

from stairwell import Refused


def try_seeds(check: Callable[[int], None], describe: Callable[[int], str] = lambda _: "") -> None:
    first, count = map(int, sys.argv[1:])
    failures = 0
    for seed in range(first, first + count):
        try:
            check(seed)
        except (AssertionError, Refused) as failure:
            failures += 1
            print(f"seed {seed}: {str(failure)[:1500]}", describe(seed), sep="\n", flush=True)
    print(f"{count - failures} of {count} seeds agree")
    sys.exit(min(failures, 1))
