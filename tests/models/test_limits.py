"""Small files that ask for much: each is refused, or compiled without growing out of bounds."""

import numpy as np
import onnx
from stairwell import check, cli, floats, ints, normal, parse, refusal, save

HEADER = '<domain: "local", opset_import: ["": 20, "local": 1]>'


def nested_calls(depth, body, innermost="b = Neg(a)"):
    """Function F<n> has the body, in which "Next" calls F<n + 1>."""
    functions = [
        f"F{n} (a) => (b) {{ {body.replace('Next', f'local.F{n + 1}')} }}" for n in range(depth - 1)
    ]
    functions.append(f"F{depth - 1} (a) => (b) {{ {innermost} }}")
    graph = "(float[2] x) => (float[2] y) { y = local.F0(x) }"
    return parse(f"\n{HEADER} ".join([graph, *functions]))


def test_nesting():
    check(nested_calls(24, "b = Next(a)"), [floats(1, 2)], [floats(-1, -2)])
    assert "more than 24 deep" in refusal(nested_calls(25, "b = Next(a)"))


def test_nodes_are_counted_with_functions_inlined():
    assert "1000000 nodes" in refusal(nested_calls(24, "c = Next(a)  b = Next(c)"))


def test_tensor_of_a_function_is_held_once(tmp_path):
    values = ",".join(map(str, range(100)))
    innermost = f"w = Constant<value = float[100] {{{values}}}>()  b = Add(a, w)"
    text = cli(
        "ir", save(nested_calls(3, "c = Next(a)  b = Next(c)", innermost), tmp_path), "--after", 0
    )
    assert text.count("dense_resource<w>") == 4, text


def test_rank_of_a_file():
    def negation(rank):
        return parse(f"(float[{','.join('1' * rank)}] x) => (y) {{ y = Neg(x) }}")

    x = normal(*[1] * 32)
    check(negation(32), [x], [-x])
    assert "limit of 32" in refusal(negation(33))


def test_rank_that_doubles_with_each_node():
    body = " ".join(f"v{n + 1} = Gather(v{n}, v{n})" for n in range(40))
    message = refusal(parse(f"(int64[1,1] v0) => (v40) {{ {body} }}"))
    assert "Gather_5" in message and "limit of 64" in message, message


def test_run_time_sizes_whose_product_wraps_around():
    model = parse(
        "(float[N,N] x) => (y) { s = Shape(x)  t = Mul(s, scale)  y = ConstantOfShape(t) }",
        scale=ints(2**32),
    )
    assert "too many elements" in refusal(model, [normal(1, 1)])


def test_sparse_tensors():
    model = parse("(float[1] x) => (y) { y = Sum(x, small, large) }")
    for name, size in ("small", 1), ("large", 2**28):
        values = onnx.numpy_helper.from_array(floats(1), name)
        indices = onnx.numpy_helper.from_array(ints(0))
        model.graph.sparse_initializer.append(
            onnx.helper.make_sparse_tensor(values, indices, [size])
        )
    message = refusal(model)
    assert "'large'" in message and "2^28" in message, message


def test_constant_that_doubles_with_each_node(tmp_path):
    body = " ".join(f"v{n + 1} = Concat<axis = 0>(v{n}, v{n})" for n in range(36))
    path = save(parse(f"() => (v36) {{ {body} }}", v0=normal(1024)), tmp_path)
    # 4 KiB can double 13 times within the 16 MiB that one fold may add.
    assert cli("ir", path, "--after", "onnx-fold-constants").count("onnx.Concat ") == 36 - 13


def test_copies_of_one_weight(tmp_path):
    body = " ".join(f"v{n} = Neg(w)" for n in range(10))
    outputs = ", ".join(f"v{n}" for n in range(10))
    path = save(parse(f"() => ({outputs}) {{ {body} }}", w=normal(1024)), tmp_path)
    text = cli("ir", path, "--pipeline", "onnx-fold-constants{max-growth=0}", "--after", 1)
    assert text.count("onnx.Neg ") == 10 - 4


def test_nested_loops_that_all_grow_a_value():
    body = "v0 = Concat<axis = 0>(a0, one)"
    for n in range(1, 23):
        body = f"""v{n} = Loop(once, , a{n}) <body = b{n} (int64 i{n}, bool c{n}, float[?] a{n - 1})
            => (bool c{n}, float[?] v{n - 1}) {{ {body} }}>"""
    model = parse(f"(float[1] a22) => (v22) {{ {body} }}", once=np.int64(1), one=floats(1))
    check(model, [floats(5)], [floats(5, 1)])


def test_hundreds_of_inputs_and_outputs_keep_their_places():
    count = 700
    names = [f"x{n}" for n in range(count)]
    inputs = ", ".join(f"float[3] {name}" for name in names)
    outputs = ", ".join(f"float[3] y{n}" for n in range(100))
    body = " ".join(f"y{n} = Sub(total, x{n})" for n in range(100))
    model = parse(f"({inputs}) => ({outputs}) {{ total = Sum({', '.join(names)}) {body} }}")
    values = np.arange(3 * count, dtype=np.float32).reshape(count, 3)
    check(model, list(values), list(values.sum(0) - values[:100]), rtol=0, atol=0)
