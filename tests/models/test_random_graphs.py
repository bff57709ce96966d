import pytest
import random_graphs


@pytest.mark.parametrize("seed", range(40))
def test_both_levels_agree_with_onnx_runtime(seed):
    random_graphs.compare(seed)
