"""What vocoders are made of: transposed convolutions, and lengths that depend on data."""

import numpy as np
import pytest
from stairwell import check, graph, normal, one_node


@pytest.mark.parametrize(
    "image, kernel, attributes",
    [
        ([9], [8], {"strides": [4], "pads": [2, 2]}),
        ([1], [3], {}),
        ([4, 5], [4, 3], {"strides": [2, 3], "pads": [1, 0, 0, 2], "output_padding": [1, 2]}),
        ([3, 1, 2], [2, 2, 1], {"strides": [2, 1, 1], "auto_pad": "SAME_LOWER"}),
    ],
)
@pytest.mark.parametrize("constants", [(), (1, 2)])
def test_transposed_convolutions_by_phases(image, kernel, attributes, constants):
    inputs = [normal(2, 5, *image), normal(5, 7, *kernel), normal(7)]
    options = {"constants": constants, "dynamic": bool(constants)}
    check(*one_node("ConvTranspose", inputs, **options, **attributes))


def test_large_buffers_of_a_length_from_data_are_used_again():
    inputs = {"x": normal(1, 16, 1), "shape": np.array([1, 16, 5000])}
    body = """long = Expand(x, shape)
              a = Conv<pads = [1, 1]>(long, w)
              b = Conv<pads = [2, 2], dilations = [2]>(a, w)
              c = Conv<pads = [1, 1]>(b, w)
              d = Add(c, a)
              y = Conv(d, w)"""
    check(graph(body, inputs, "y", w=normal(16, 16, 3) / 7), list(inputs.values()))
