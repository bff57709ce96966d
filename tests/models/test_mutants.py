import mutants
import pytest


@pytest.mark.parametrize("seed", range(150))
def test_mutant_runs_right_or_is_refused_with_its_place(seed):
    assert mutants.fault(seed) is None
