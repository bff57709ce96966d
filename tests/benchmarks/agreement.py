"""Compares Stairwell's outputs with ONNX Runtime's on real networks and a spread of architectures.

Usage: scripts/python benchmarks tests/benchmarks/agreement.py [--only REGEX] [OPTION...]

The architectures are small, have seeded weights, and go through both of PyTorch's exporters. Those
with named sizes are run at other sizes than they were exported at. A model agrees if no error is
over 1e-3 of its largest output. In a quantised model one value that rounds the other way changes
all later ones, so there the bound is how far ONNX Runtime is from itself with and without its
optimisations. Options go to stairwell-cli.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from real_models import (
    RECIPES,
    Inputs,
    RealModel,
    Recipe,
    export,
    normal,
    prepare,
    seed_batch_norms,
    tokens,
)
from runners import stairwell_outputs
from varying_models import VARYING, VaryingArchitecture

TOLERANCE = 1e-3
EXPORTERS: dict[str, dict[str, Any]] = {
    "traced": {"opset_version": 17},
    "dynamo": {"dynamo": True, "opset_version": 20},
}
# PyTorch itself fails on these.
NOT_EXPORTABLE = {("t5", "dynamo"), ("mt5", "dynamo")}
# Makes a torch module and its inputs.
Architecture = Callable[[], tuple[Any, Inputs]]


def vision(name: str, size: int = 64, **options: Any) -> Architecture:
    def build() -> tuple[Any, Inputs]:
        import timm

        image = normal(1, 3, size, size)
        module = timm.create_model(name, num_classes=10, **options)
        # Some classifiers start as zeros, which would hide any error.
        module.reset_classifier(10)
        seed_batch_norms(module, image)
        return module, {"input": image}

    return build


def transformer(kind: str, inputs: Inputs, **options: Any) -> Architecture:
    def build() -> tuple[Any, Inputs]:
        import transformers

        model = getattr(transformers, kind)
        return model(model.config_class(**options)), inputs

    return build


def text(kind: str, **options: Any) -> Architecture:
    ids = tokens(19, 100)
    inputs = {"input_ids": ids, "attention_mask": (np.arange(19) < 15).astype(np.int64)[None]}
    if "T5" in kind:
        inputs["decoder_input_ids"] = ids[:, :7].copy()
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    sizes |= {"intermediate_size": 96, "vocab_size": 100, "use_cache": False}
    return transformer(kind, inputs, **sizes, **options)


def decoder() -> tuple[Any, Inputs]:
    from torch import nn

    module = nn.Sequential(
        *[nn.ReflectionPad2d(2), nn.Conv2d(3, 16, 5, 2), nn.InstanceNorm2d(16), nn.PReLU(16)],
        *[nn.ConvTranspose2d(16, 16, 4, 2, 1), nn.GroupNorm(4, 16), nn.SiLU(), nn.PixelShuffle(2)],
        *[nn.Upsample(scale_factor=2, mode="bilinear"), nn.Upsample(size=50), nn.Conv2d(4, 3, 3)],
    )
    return module, {"input": normal(1, 3, 18, 22)}


def recurrent() -> tuple[Any, Inputs]:
    from torch import nn

    class Tagger(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.embed = nn.Embedding(100, 24)
            self.lstm = nn.LSTM(24, 20, 2, batch_first=True, bidirectional=True)
            self.gru = nn.GRU(40, 17, batch_first=True)

        def forward(self, ids: Any) -> Any:
            return self.gru(self.lstm(self.embed(ids))[0])[0].log_softmax(-1)

    return Tagger(), {"ids": tokens(11, 100)}


ARCHITECTURES: dict[str, Architecture] = {
    "convnext": vision("convnext_atto", depths=(1, 1, 2, 1), ls_init_value=0.5),
    "densenet": vision("densenet121", block_config=(2, 3, 3, 2)),
    "efficientnet": vision("tf_efficientnet_b0", 65),
    "mobilenetv3": vision("mobilenetv3_small_050"),
    "regnet": vision("regnety_002"),
    "swin": vision(
        "swin_tiny_patch4_window7_224", 56, img_size=56, depths=(2, 2), num_heads=(3, 6)
    ),
    "mixer": vision("mixer_s32_224", img_size=64),
    "mobilevit": vision("mobilevit_xxs"),
    "decoder": decoder,
    "recurrent": recurrent,
    "llama": text("LlamaForCausalLM", num_key_value_heads=2),
    "t5": text("T5ForConditionalGeneration", d_kv=16, d_ff=96, num_decoder_layers=2),
    "deberta": text("DebertaV2Model", relative_attention=True, pos_att_type=["p2c", "c2p"]),
    "roberta": text("RobertaModel"),
    "wav2vec2": transformer(
        "Wav2Vec2Model",
        {"input_values": normal(1, 4000)},
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=96,
        conv_dim=[32] * 7,
    ),
    "segformer": transformer(
        "SegformerForSemanticSegmentation", {"pixel_values": normal(1, 3, 64, 64)}, depths=[1] * 4
    ),
}


def exported(architecture: Architecture, exporter: str) -> Recipe:
    def recipe(path: Path) -> Inputs:
        import torch

        torch.manual_seed(0)
        module, inputs = architecture()
        options = EXPORTERS[exporter]
        if exporter == "traced":
            axes = {name: {0: "batch"} for name in inputs}
            options = options | {"dynamic_axes": axes}
        return export(module, inputs, path, **options)

    return recipe


def exported_with_named_sizes(
    architecture: VaryingArchitecture, exporter: str, sizes: dict[str, int]
) -> Recipe:
    def recipe(path: Path) -> Inputs:
        import torch

        torch.manual_seed(0)
        model = architecture()
        axes = model.named_axes()
        options = EXPORTERS[exporter] | {"dynamic_axes": axes}
        if exporter == "dynamo":
            shapes = tuple(dict.fromkeys(named, torch.export.Dim.AUTO) for named in axes.values())
            options = EXPORTERS[exporter] | {"dynamic_shapes": (shapes,)}
        export(model.module, model.inputs(model.example), path, **options)
        return model.inputs(sizes)

    return recipe


def all_models() -> Iterator[tuple[str, Recipe]]:
    yield from RECIPES.items()
    for name, architecture in ARCHITECTURES.items():
        for exporter in EXPORTERS:
            if (name, exporter) not in NOT_EXPORTABLE:
                yield f"{name}_{exporter}", exported(architecture, exporter)
    for name, (varying, sizes) in VARYING.items():
        for exporter in EXPORTERS:
            if (name, exporter) not in NOT_EXPORTABLE:
                yield f"{name}_{exporter}", exported_with_named_sizes(varying, exporter, sizes)


def largest_error(outputs: list[np.ndarray], model: RealModel) -> float:
    pairs = list(zip(outputs, model.expected.values(), strict=True))
    if any(got.shape != wanted.shape for got, wanted in pairs):
        return np.inf
    return float(np.max([np.abs(a - b).max() / np.abs(b).max() for a, b in pairs]))


def stairwell_error(model: RealModel, options: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        try:
            return largest_error(stairwell_outputs(model, Path(folder), *options), model)
        except subprocess.CalledProcessError:
            return np.inf


def tolerance(model: RealModel) -> float:
    nodes = onnx.load(model.path, load_external_data=False).graph.node
    if not any(node.op_type.endswith("QuantizeLinear") for node in nodes):
        return TOLERANCE
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    plain = onnxruntime.InferenceSession(model.path, options).run(None, model.inputs)
    return max(TOLERANCE, largest_error(plain, model))


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", default="", help="a regular expression for the models' names")
    arguments, options = parser.parse_known_args()
    agreed = []
    for name, recipe in all_models():
        if re.search(arguments.only, name):
            model = prepare(name, recipe)
            error, bound = stairwell_error(model, options), tolerance(model)
            agreed.append(error <= bound)
            verdict = "agrees" if agreed[-1] else "DIFFERS"
            print(f"{name:24} {error:8.1e} of {bound:7.1e}  {verdict}", flush=True)
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
