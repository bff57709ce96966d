"""The .deb, unpacked elsewhere, does the main job, and CMake finds an installed copy."""

import os
import subprocess

import pytest
from exported import DIGITS, assert_classifies, example
from outside_tools import LLVM_TOOLS
from stairwell import BIN, CHECKOUT


@pytest.fixture
def call(tmp_path):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path)}
    return lambda *command: subprocess.check_output(
        command, cwd=tmp_path, env=environment, text=True, timeout=600
    )


@pytest.mark.skipif(".pixi" in LLVM_TOOLS.parts, reason="it is made of Debian's libraries")
def test_unpacked_package_runs_and_draws_a_sample(call, tmp_path):
    call("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    for name in "libmlir-22", "libqt6widgets6", "libgvc6", "libomp", "lld-22":
        assert name in depends
    call("dpkg-deb", "--extract", package, ".")

    digits = "usr/share/stairwell/samples/digits"
    model = f"{digits}/digits.onnx"
    assert "agree" in call(
        "usr/bin/stairwell-cli", "run", model, "--data", f"{digits}/test_data_set_0"
    )
    call("usr/bin/stairwell-cli", "export", model, "--emit", "mlir", "-o", "lowered.mlir")
    assert "llvm.func" in call("usr/bin/stairwell-opt", "lowered.mlir")
    call("usr/bin/stairwell", model, "--screenshot", "window.png")
    assert (tmp_path / "window.png").read_bytes().startswith(b"\x89PNG")


def test_a_plugin_and_a_model_build_against_an_installed_copy(call, tmp_path):
    def build(source, folder):
        compilers = "-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_CXX_COMPILER=clang++-22"
        call(
            "cmake",
            "-GNinja",
            "-S",
            source,
            "-B",
            folder,
            f"-DCMAKE_PREFIX_PATH={prefix}",
            *compilers,
        )
        call("cmake", "--build", folder)

    call("cmake", "--install", BIN.parent, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")

    build(CHECKOUT / "examples/pass_plugin", "plugin")
    (tmp_path / "half.mlir").write_text("""func.func @half(%x: f32) -> f32 {
      %two = arith.constant 2.0 : f32
      %y = arith.divf %x, %two : f32
      return %y : f32 }""")
    plugin = f"--load-pass-plugin={tmp_path}/plugin/libdivide-to-multiply.so"
    passes = "--pass-pipeline=builtin.module(divide-to-multiply)"
    assert "arith.mulf" in call(prefix / "bin/stairwell-opt", plugin, passes, "half.mlir")

    (tmp_path / "CMakeLists.txt").write_text(example("exports.md", "cmake"))
    (tmp_path / "main.c").write_text(example("exports.md", "c"))
    (tmp_path / "digits.onnx").symlink_to(DIGITS / "digits.onnx")
    build(".", "caller")
    assert_classifies(str(tmp_path / "caller/classify"))
