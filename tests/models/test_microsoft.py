"""The ops of com.microsoft, against ONNX Runtime, which defines them."""

import numpy as np
import onnx
import pytest
from stairwell import check, floats, normal, one_node, random_bytes, refusal

with_each_kind_of_size = pytest.mark.parametrize("dynamic", [False, True])


def node(op, inputs, **options):
    model, given = one_node(op, inputs, domain="com.microsoft", **options)
    model.opset_import.add(domain="com.microsoft", version=1)
    return model, given


def agree(op, inputs, absent=(), **options):
    model, given = node(op, inputs, **options)
    for index in sorted(absent, reverse=True):
        model.graph.node[0].output[index] = ""
        del model.graph.output[index]
    check(model, given, atol=2e-5)


def int32(*values):
    return np.array(values, np.int32)


def test_the_gelu_family():
    x, bias = 3 * normal(2, 3, 19), normal(19)
    agree("Gelu", [x])
    agree("FastGelu", [x])
    agree("FastGelu", [x, bias])
    agree("BiasGelu", [x, bias])
    agree("QuickGelu", [x])
    agree("QuickGelu", [x], alpha=1.0)


@with_each_kind_of_size
def test_layer_normalizations(dynamic):
    x, skip = normal(2, 3, 8), normal(2, 3, 8, seed=1)
    gamma, beta, bias = (normal(8, seed=seed) for seed in range(3))
    summed = {"outputs": 4, "absent": (1, 2), "dynamic": dynamic}
    agree("SkipLayerNormalization", [x, skip, gamma, beta, bias], epsilon=0.1, **summed)
    agree("SkipLayerNormalization", [x, skip[0], gamma], dynamic=dynamic)
    agree("SkipSimplifiedLayerNormalization", [x, skip, gamma, bias], **summed)
    check(*one_node("SimplifiedLayerNormalization", [x, gamma], dynamic=dynamic, epsilon=0.1))


def test_embed_layer_normalization():
    ids, segments = int32([1, 4, 2], [0, 3, 3]), int32([0, 0, 1], [0, 1, 1])
    tables = [normal(5, 8), normal(4, 8), normal(2, 8)]
    scaling = [normal(8), normal(8, seed=1)]
    mask, positions = int32([1, 1, 0], [1, 1, 1]), int32([3, 0, 1])
    agree("EmbedLayerNormalization", [ids, segments, *tables, *scaling, mask, positions], outputs=3)
    agree("EmbedLayerNormalization", [ids, None, *tables[:2], None, *scaling], outputs=2)


@pytest.mark.parametrize(
    ("activation", "parameters"),
    [("Relu", []), ("Clip", [-0.5, 1.0]), ("LeakyRelu", [0.3]), ("HardSigmoid", [0.4, 0.3])],
)
def test_fused_conv(activation, parameters):
    inputs = [normal(1, 3, 5, 5), normal(4, 3, 3, 3), normal(4), normal(1, 4, 5, 5)]
    options = {"activation_params": parameters} if parameters else {}
    agree("FusedConv", inputs, pads=[1] * 4, activation=activation, **options)


def test_fused_products():
    agree("FusedMatMul", [normal(2, 4, 3), normal(2, 5, 4)], alpha=0.5, transA=1, transB=1)
    agree("FusedMatMul", [normal(3, 2, 4), normal(4, 2, 5)], transBatchA=1, transBatchB=1)
    gemm = [normal(3, 4), normal(5, 4), normal(5)]
    agree("FusedGemm", gemm, transB=1, activation="LeakyRelu", activation_alpha=0.2)


MASKS = [None, int32(3, 4), int32(4, 3, 1, 0), int32([1, 0, 1, 1], [1, 1, 0, 0])]


@pytest.mark.parametrize("mask", MASKS, ids=["none", "ends", "ends and starts", "flags"])
def test_attention(mask):
    x, weights, bias = normal(2, 4, 8), normal(8, 24) / 2, normal(24)
    agree("Attention", [x, weights, bias, mask, None, normal(1, 2, 4, 4)], num_heads=2)


@with_each_kind_of_size
def test_attention_with_a_past(dynamic):
    inputs = [normal(2, 3, 8), normal(8, 24) / 2, normal(24), None, normal(2, 2, 2, 5, 4)]
    options = {"num_heads": 2, "dynamic": dynamic, "constants": (1, 2)}
    agree("Attention", inputs, outputs=2, unidirectional=1, scale=0.3, **options)
    uneven = [normal(2, 3, 8), normal(8, 22) / 2, normal(22)]
    agree("Attention", uneven, qkv_hidden_sizes=[8, 8, 6], **options)


@with_each_kind_of_size
def test_multi_head_attention(dynamic):
    q, k, v = normal(2, 3, 8), normal(2, 4, 8), normal(2, 4, 6)
    options = {"num_heads": 2, "dynamic": dynamic}
    agree("MultiHeadAttention", [q, k, v, normal(22), MASKS[3], normal(2, 2, 3, 4)], **options)
    agree("MultiHeadAttention", [q, normal(2, 2, 5, 4), normal(2, 2, 5, 4, seed=1)], **options)
    past = [normal(2, 2, 5, 4, seed=seed) for seed in (1, 2)]
    own = [normal(2, 3, 8, seed=seed) for seed in range(3)]
    cached = [*own, None, None, None, *past]
    agree("MultiHeadAttention", cached, outputs=3, unidirectional=1, **options)


def angles(positions, count):
    turns = normal(positions, count)
    return [np.cos(turns), np.sin(turns)]


@pytest.mark.parametrize("interleaved", [0, 1])
def test_rotary_embedding(interleaved):
    positions = np.array([[0, 2, 5], [1, 1, 4]])
    agree("RotaryEmbedding", [normal(2, 3, 16), positions, *angles(6, 4)], interleaved=interleaved)
    partly = {"rotary_embedding_dim": 4, "num_heads": 2, "interleaved": interleaved}
    agree("RotaryEmbedding", [normal(2, 2, 3, 8), np.array([2]), *angles(6, 2)], **partly)


@with_each_kind_of_size
@pytest.mark.parametrize(
    ("tokens", "past", "lengths", "total"),
    [(5, 0, [5, 5], 5), (1, 4, [5, 3], 5), (3, 4, [7], 7), (1, 9, [4, 6], 6)],
    ids=["prompt", "token", "later prompt", "cache with room"],
)
@pytest.mark.parametrize(
    "options", [{}, {"local_window_size": 2, "softcap": 1.5, "rotary_interleaved": 1, "scale": 0.2}]
)
def test_group_query_attention(dynamic, tokens, past, lengths, total, options):
    batch = len(lengths)
    q, k, v = (normal(batch, tokens, 16 * heads, seed=n) for n, heads in enumerate([4, 2, 2]))
    rest = [normal(batch, 2, past, 16, seed=seed) for seed in (1, 2)]
    rest += [int32(*lengths) - 1, np.array(total, np.int32), *angles(10, 8)]
    own = [np.concatenate([q, k, v], 2), None, None] if options else [q, k, v]
    heads = {"num_heads": 4, "kv_num_heads": 2, "do_rotary": 1, "constants": (7, 8)}
    agree("GroupQueryAttention", own + rest, outputs=3, dynamic=dynamic, **heads, **options)


def test_lengths_beyond_the_cache_end_the_run():
    inputs = [*(normal(1, 1, 8) for _ in range(3)), normal(1, 1, 2, 8), normal(1, 1, 2, 8)]
    inputs += [int32(7), np.array(3, np.int32)]
    model, given = node("GroupQueryAttention", inputs, num_heads=1, kv_num_heads=1)
    assert "seqlens_k does not fit" in refusal(model, given)


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("has_zeros", [False, True])
def test_mat_mul_n_bits(bits, has_zeros):
    depth, columns, blocks = 40, 7, 3
    zeros = random_bytes(np.uint8, columns, -(-blocks * bits // 8)) if has_zeros else None
    weights = [random_bytes(np.uint8, columns, blocks, 2 * bits), normal(columns, blocks) / 2**bits]
    inputs = [normal(2, 3, depth), *weights, zeros, None, normal(columns)]
    sizes = {"K": depth, "N": columns, "bits": bits, "block_size": 16}
    agree("MatMulNBits", inputs, constants=(1, 2, 3, 5), dynamic=has_zeros, **sizes)


@pytest.mark.parametrize("bits", [4, 8])
@pytest.mark.parametrize("has_zeros", [False, True])
def test_gather_block_quantized(bits, has_zeros):
    table = [random_bytes(np.uint8, 5, 8 * bits), np.array([[4, 0], [-2, 1]]), normal(5, 4)]
    zeros = [random_bytes(np.uint8, 5, bits // 2)] if has_zeros else []
    agree("GatherBlockQuantized", table + zeros, bits=bits, block_size=16)


def quantised(dtype, *shape, scale=1 / 32):
    return [random_bytes(dtype, *shape), np.float32(scale), np.array(5, dtype)]


@pytest.mark.parametrize("dtype", [np.uint8, np.int8])
def test_the_q_linear_family(dtype):
    a, b, image = (
        quantised(dtype, 3, 9),
        quantised(dtype, 9, scale=1 / 8),
        quantised(dtype, 1, 3, 5, 5),
    )
    result = [np.float32(0.1173), np.array(7, dtype)]
    agree("QLinearAdd", a + b + result)
    agree("QLinearMul", a + b + result)
    agree("QLinearLeakyRelu", a + result, alpha=0.3)
    agree("QLinearWhere", [normal(3, 9) > 0, *a, *b, *result])
    agree("QLinearConcat", result + a + quantised(dtype, 3, 2), axis=1)
    agree("QLinearAveragePool", image + result, kernel_shape=[3, 3], pads=[1, 0, 1, 0])
    for channels_last in 0, 1:
        agree("QLinearGlobalAveragePool", image + result, channels_last=channels_last)
    shares = [np.float32(1 / 256), np.array(np.iinfo(dtype).min, dtype)]
    agree("QLinearSigmoid", a + shares)
    for opset in 11, 13:
        model, given = node("QLinearSoftmax", image + shares, axis=2)
        model.graph.node[0].attribute.append(onnx.helper.make_attribute("opset", opset))
        check(model, given)


def test_quantised_products():
    """Weights stay under 64, since ONNX Runtime's sums of pairs saturate on some CPUs."""
    weights, scales = random_bytes(np.int8, 9, 5) // 2, floats(1, 2, 3, 4, 5) / 97
    zeros, bias = np.arange(5, dtype=np.int8), normal(5)
    a, scale, zero = quantised(np.uint8, 3, 9)
    agree("DynamicQuantizeMatMul", [normal(2, 3, 9), weights, scales, zeros, bias], constants=(1,))
    agree("MatMulIntegerToFloat", [a, weights, scale, scales, zero, zeros, bias])
    gemm = [a, scale, zero, weights.T.copy(), scales, zeros, int32(9, -70, 0, 400, 5)]
    agree("QGemm", gemm, transB=1, alpha=0.5)
    agree("QGemm", [*gemm, np.float32(0.37), np.uint8(120)], transB=1)


def test_what_is_not_supported_is_named():
    assert "com.microsoft.BeamSearch" in refusal(*node("BeamSearch", [normal(2)]))
    inputs = [normal(1, 2, 8)] * 3 + [None] * 5 + [int32(1)]
    assert "input 9 of microsoft.MultiHeadAttention" in refusal(
        *node("MultiHeadAttention", inputs, num_heads=2)
    )
