"""The .deb, unpacked away from the checkout, does the main job."""

import os
import subprocess

from stairwell import BIN


def test_unpacked_package_runs_and_draws_a_sample(tmp_path):
    def call(*command):
        environment = {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path)}
        return subprocess.check_output(
            command, cwd=tmp_path, env=os.environ | environment, text=True, timeout=600
        )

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
