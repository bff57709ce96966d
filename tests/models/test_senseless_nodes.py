"""A node whose operands or attributes make no sense is refused by name, and gives no result."""

import numpy as np
import onnx
import pytest
from stairwell import floats, ints, normal, one_node, refusal

IMAGE = normal(1, 1, 4, 4)
ONE = floats(1)
BYTES = np.ones((1, 3), np.uint8)
HEADS = normal(1, 2, 3, 4)
LAYER = [normal(3, 2, 5), normal(1, 4, 5), normal(1, 4, 4)]
PLACES = ints(0, 1, 2, 3).reshape(1, 1, 2, 2)

# Each would otherwise be broadcast, or read in part.
WRONG_SHAPES = [
    ("Gemm", [normal(1, 3), normal(3, 2), normal(4, 2)], {}, "C must broadcast"),
    ("BatchNormalization", [IMAGE, normal(3), ONE, ONE, ONE], {}, "the scale must"),
    ("InstanceNormalization", [normal(1, 3, 4), normal(3), ONE], {}, "the bias must"),
    ("LayerNormalization", [normal(1, 3), normal(2, 3)], {}, "Scale must broadcast"),
    ("Clip", [ONE, floats(0, 1)], {}, "single value"),
    ("Less", [ints(), ints(1, 2).reshape(1, 2)], {}, "do not broadcast"),
    ("RNN", [LAYER[0], normal(1, 1, 5), LAYER[2]], {}, "W must"),
    ("RNN", LAYER, {"hidden_size": 5}, "W must"),
    ("Attention", [HEADS, HEADS, HEADS, normal(3, 5)], {}, "longer than the keys"),
    ("Attention", [HEADS, HEADS, normal(1, 1, 3, 4)], {}, "V must"),
    ("NegativeLogLikelihoodLoss", [normal(3, 4), ints(1, 2)], {}, "the target must"),
    ("TensorScatter", [HEADS, normal(1, 1, 1, 4)], {}, "the update must"),
    ("RoiAlign", [IMAGE, normal(1, 5), ints(0)], {}, "rois must"),
    ("ConvTranspose", [IMAGE, normal(1, 1, 2, 2), normal(3)], {}, "B must"),
    ("ConvTranspose", [IMAGE, normal(1, 1, 2, 2)], {"kernel_shape": [3, 3]}, "W must"),
    ("DequantizeLinear", [BYTES, normal(1, 3)], {"block_size": 2}, "a scale"),
    ("MatMulInteger", [BYTES, BYTES.T, BYTES[0]], {}, "a zero point must"),
]
WRONG_VALUES = [
    ("Resize", [IMAGE, None, None, ints(1, 1, -2, 4)], {}, "negative"),
    ("Resize", [IMAGE, None, floats(2, np.nan)], {"axes": [2, 3]}, "not positive"),
    ("Resize", [IMAGE, None, floats(2, 2)], {"axes": [3, -1]}, "twice"),
    ("OneHot", [ints(0), ints(-3), floats(0, 1)], {}, "negative"),
    ("HannWindow", [np.int64(-1)], {}, "negative"),
    ("Range", [np.int64(-(2**63)), np.int64(2**63 - 1), np.int64(1)], {}, "too far apart"),
    ("ReverseSequence", [normal(3, 2), ints(1, -1)], {}, "out of range"),
    ("RNN", [*LAYER, None, np.int32([1, 4])], {}, "out of range"),
    ("RoiAlign", [IMAGE, normal(1, 4), ints(-1)], {}, "batch index"),
    ("NegativeLogLikelihoodLoss", [normal(1, 4), ints(-1)], {}, "negative"),
    ("Dropout", [ONE, np.float32(2), np.bool_(True)], {}, "ratio"),
    ("ReduceSum", [IMAGE], {"keepdims": 2}, "keepdims"),
    ("Constant", [], {"value_int": 1, "value_float": 2.0}, "several values"),
    ("Split", [normal(4)], {"num_outputs": 2}, "num_outputs"),
    ("DepthToSpace", [normal(1, 1, 0, 0)], {"blocksize": 2**63 - 1}, "32 bits"),
    ("MaxPool", [IMAGE], {"kernel_shape": [2, 2], "pads": [2, 0, 0, 0]}, "pads"),
    ("MaxPool", [IMAGE], {"kernel_shape": [2**30] * 2, "auto_pad": "SAME_UPPER"}, "must fit"),
    ("LRN", [IMAGE], {"size": 2**30}, "must fit"),
    ("ConvTranspose", [IMAGE, IMAGE], {"pads": [-1, 0, 0, 0]}, "pads not negative"),
    ("MaxUnpool", [normal(1, 1, 2, 2), PLACES], {"kernel_shape": [3, 0]}, "must be positive"),
]
WRONG_TYPES = [
    ("Reshape", [IMAGE, floats(4, 4)], {}, "signed integers"),
    ("Reshape", [ONE, np.ones(65, np.int64)], {}, "at most 64"),
    ("MatMulInteger", [normal(2, 2), normal(2, 2)], {}, "8-bit"),
    ("PackColumns", [normal(2, 2)], {"width": 1}, "does not support"),
]


@pytest.mark.parametrize("form", ["dynamic", "folded"])
@pytest.mark.parametrize("op, inputs, attributes, cause", WRONG_SHAPES + WRONG_VALUES + WRONG_TYPES)
def test_senseless_node(op, inputs, attributes, cause, form):
    constants = [i for i, x in enumerate(inputs) if form == "folded" or np.ndim(x) < 2]
    model, fed = one_node(op, inputs, 24, 1, constants, form == "dynamic", **attributes)
    message = refusal(model, fed)
    assert "'node'" in message and cause in message, message


@pytest.mark.parametrize("op", ["Trilu", "LogSoftmax", "Relu"])
@pytest.mark.parametrize("element", ["STRING", "COMPLEX64", "FLOAT4E2M1"])
def test_element_type_that_cannot_be_compiled(op, element):
    model, _ = one_node(op, [normal(2, 2)])
    model.graph.input[0].type.tensor_type.elem_type = getattr(onnx.TensorProto, element)
    assert "does not support" in refusal(model)


def test_lengths_whose_sum_wraps_around():
    model, fed = one_node("Split", [normal(6), ints(2**63 - 1, 2**63 - 1, 8)], outputs=3)
    assert "do not add up" in refusal(model, fed)
