"""The build's check that a layer includes only those that it uses."""

import subprocess

import pytest
from stairwell import CHECKOUT, check, cli, normal, one_node, save

TABLE = """set(layers "compiler_core/low;compiler_core/low/inner;compiler_core/high")
set(visible_from_compiler_core/low "compiler_core/low")
set(visible_from_compiler_core/high "compiler_core/high;compiler_core/low")
"""


@pytest.mark.parametrize(
    ("file", "header", "is_allowed"),
    [
        ("high/deep/A.cpp", "compiler_core/low/other/B.h", True),
        ("low/A.cpp", "compiler_core/high/B.h", False),
        ("high/A.cpp", "compiler_core/low/inner/B.h", False),
        ("high/A.cpp", "views/frame/View.h", False),
    ],
)
def test_an_include(tmp_path, file, header, is_allowed):
    source = tmp_path / "compiler_core" / file
    source.parent.mkdir(parents=True)
    source.write_text(f'#include "{header}"\n')
    (tmp_path / "table.cmake").write_text(f"{TABLE}set(files compiler_core/{file})")
    command = ["cmake", "-DTABLE=table.cmake", "-P", CHECKOUT / "cmake" / "CheckLayers.cmake"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode == 0) == is_allowed
    assert (f"may not include {header}" in result.stderr) != is_allowed


@pytest.mark.parametrize("dilations, pads", [([6, 6], [6] * 4), ([12, 4], [12, 4, 13, 3])])
def test_taps_that_are_mostly_padding_are_summed_apart(dilations, pads, tmp_path):
    inputs = [normal(2, 40, 10, 9), normal(17, 40, 3, 3) / 8, normal(17)]
    model, given = one_node("Conv", inputs, constants=(1, 2), dilations=dilations, pads=pads)
    assert "Each tap is a convolution" in cli("why", save(model, tmp_path))
    check(model, given)
