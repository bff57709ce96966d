"""Programs written for mlir-runner."""

import json

import pytest
from stairwell import LEVELS, cli, save

PRINTS = """
  func.func private @printMemrefI32(tensor<*xi32>)
  func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
    %square = arith.muli %x, %x : tensor<2xi32>
    %erased = tensor.cast %square : tensor<2xi32> to tensor<*xi32>
    call @printMemrefI32(%erased) : (tensor<*xi32>) -> ()
    %pair = arith.constant dense<[1.5, 2.5]> : vector<2xf32>
    vector.print %pair : vector<2xf32>
    vector.print str "done"
    return %square : tensor<2xi32>
  }"""


@pytest.mark.parametrize("level", LEVELS)
def test_what_is_printed_comes_before_the_outputs(level, tmp_path):
    text = cli("run", save(PRINTS, tmp_path), "--values", "[3, 7]", level)
    assert "[9,  49]\n( 1.5, 2.5 )\ndone" in text
    assert text.index("done") < text.index("output_0")


def test_json_stays_one_object(tmp_path):
    file = save(PRINTS, tmp_path)
    assert "( 1.5, 2.5 )" in json.loads(cli("run", file, "--json"))["printed"]
    assert json.loads(cli("bench", file, "--runs", 2, "--json"))["runs"] == 2
    assert json.loads(cli("profile", file, "--json"))["kernels"]
