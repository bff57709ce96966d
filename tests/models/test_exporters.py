"""What exporters put in a model besides its arithmetic."""

import re
import resource
import subprocess
import sys

import numpy as np
import onnx
import pytest
from stairwell import BIN, check, cli, normal, parse, save


def layers_with_one_bias(count):
    nodes = [
        f"v{layer + 1} = Add(v{layer}, bias)  r{layer} = Relu(v{layer})" for layer in range(count)
    ]
    outputs = ", ".join(f"float[64] r{layer}" for layer in range(count))
    model = parse(f"(float[64] v0) => (float[64] v{count}, {outputs}) {{ {' '.join(nodes)} }}")
    model.graph.initializer.append(onnx.numpy_helper.from_array(normal(64), "layers.0.norm.bias"))
    for position, node in enumerate(model.graph.node):
        node.name = f"node_{position}"
        node.input[1:] = ["layers.0.norm.bias"] * (len(node.input) - 1)
        layer = f"layers.{position // 2}"
        scopes = ["", layer, f"{layer}.{node.op_type.lower()}", node.name]
        node.metadata_props.add(key="pkg.torch.onnx.name_scopes", value=repr(scopes))
    return model


def test_layers_that_share_a_weight_are_grouped_as_the_exporter_recorded(tmp_path):
    dot = cli("graph", save(layers_with_one_bias(6), tmp_path), "--groups", "open")
    assert list(dict.fromkeys(re.findall(r"layers\.\d", dot))) == [f"layers.{n}" for n in range(6)]


def with_external_weights(folder, model, offset):
    """The initializers are written one after another, from `offset` on."""
    with (folder / "weights").open("wb") as file:
        file.write(bytes(offset))
        for tensor in model.graph.initializer:
            onnx.external_data_helper.set_external_data(
                tensor, "weights", file.tell(), len(tensor.raw_data)
            )
            file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
    return save(model, folder)


@pytest.mark.parametrize("offset", [0, 1, 4, 20])
def test_external_weights_may_start_anywhere(tmp_path, offset):
    x, w, b = normal(8, 64), normal(64, 64), normal(8, 64, seed=1)
    model = parse("(float[8,64] x) => (float[] y) { p = MatMul(x, w)  y = Add(p, b) }", w=w, b=b)
    check(with_external_weights(tmp_path, model, offset), [x], [x @ w + b], atol=1e-4)


@pytest.mark.parametrize("offset", [0, 4])
def test_drawing_a_model_does_not_read_its_weights(tmp_path, offset):
    size = 1 << 29
    model = parse(f"(float[{size}] x) => (float[] y) {{ y = Add(x, w) }}", w=np.float32([0]))
    weight = model.graph.initializer[0]
    weight.dims[0] = size
    onnx.external_data_helper.set_external_data(weight, "weights", offset, 4 * size)
    weight.ClearField("raw_data")
    with (tmp_path / "weights").open("wb") as file:
        file.truncate(offset + 4 * size)
    # In a process of its own, whose only children are the command's.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        f"print(resource.getrusage({resource.RUSAGE_CHILDREN}).ru_maxrss)"
    )
    command = [BIN / "stairwell-cli", "graph", save(model, tmp_path)]
    printed = subprocess.check_output([sys.executable, "-c", measure, *command])
    assert int(printed.split()[-1]) * 1024 < size
