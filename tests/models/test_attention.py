"""Attention's masks, as ONNX has corrected them since 1.21."""

import numpy as np
import pytest
from stairwell import check, ints, normal, one_node

Q, K, V = normal(2, 4, 3, 8), normal(2, 2, 5, 8), normal(2, 2, 5, 6)
BLIND = np.array([[1, 0, 1, 1, 0], [0, 0, 0, 0, 0], [0, 0, 0, 1, 1]], bool)
BIAS = np.where(BLIND, normal(3, 5), -np.inf).astype(np.float32)
PAST = [normal(2, 2, 2, 8), normal(2, 2, 2, 6)]

CASES = {
    "causal at the end of each cache": ([None, None, None, ints(5, 4)], {"is_causal": 1}),
    "more queries than keys": ([None, None, None, ints(1, 2)], {"is_causal": 1}),
    "an empty cache": ([None, None, None, ints(0, 3)], {}),
    "causal after a past": ([None, *PAST], {"is_causal": 1, "softcap": 0.5, "outputs": 3}),
    "a row of false": ([BLIND], {}),
    "a row of -inf": ([BIAS], {}),
    "two masks that together hide a row": ([BLIND], {"is_causal": 1}),
    "capped and causal": ([], {"softcap": 1.5, "is_causal": 1}),
    "capped and masked": ([BIAS], {"softcap": 1.5}),
    "capped and padded": ([None, None, None, ints(2, 3)], {"softcap": 1.5}),
}


@pytest.mark.parametrize("case", CASES)
def test_masks(case):
    rest, attributes = CASES[case]
    check(*one_node("Attention", [Q, K, V, *rest], 24, dynamic=True, **attributes))


def products():
    return Q @ K.repeat(2, 1).swapaxes(2, 3) / np.float32(8**0.5)


def softmax(scores):
    powers = np.exp(scores)
    return powers / np.maximum(powers.sum(-1, keepdims=True), 1e-30)


@pytest.mark.parametrize("mode", range(4))
def test_scores_are_shown_after_each_step(mode):
    capped = np.tanh(products() / 2) * 2
    steps = [products(), capped, capped + BIAS, softmax(capped + BIAS)]
    model, inputs = one_node(
        "Attention", [Q, K, V, BIAS], 24, outputs=4, softcap=2.0, qk_matmul_output_mode=mode
    )
    check(model, inputs, [steps[3] @ V.repeat(2, 1), K, V, steps[mode]])


def test_sliding_window():
    lead = np.arange(5) - np.arange(3)[:, None]
    weights = softmax(np.where((lead >= -1) & (lead <= 2), products(), -np.inf))
    model, inputs = one_node("Attention", [Q, K, V], 25, left_window_size=1, right_window_size=2)
    check(model, inputs, [weights @ V.repeat(2, 1)])
