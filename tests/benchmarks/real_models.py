"""The real networks that the benchmarks use, each downloaded or exported once into a cache.

Usage: scripts/python benchmarks tests/benchmarks/real_models.py [NAME...]

A model's folder is laid out as ONNX test data: model.onnx, and test_data_set_0/ with seeded inputs
and ONNX Runtime's outputs for them.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnx
import onnxruntime

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stairwell" / "models"

Inputs = dict[str, np.ndarray]
# Writes a model to the path that it is given, and returns inputs for it.
Recipe = Callable[[Path], Inputs]


@dataclass(frozen=True)
class RealModel:
    path: Path
    data: Path

    def _tensors(self, prefix: str) -> Inputs:
        count = len(list(self.data.glob(f"{prefix}_*.pb")))
        tensors = [onnx.load_tensor(self.data / f"{prefix}_{index}.pb") for index in range(count)]
        return {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in tensors}

    @property
    def inputs(self) -> Inputs:
        return self._tensors("input")

    @property
    def expected(self) -> Inputs:
        return self._tensors("output")


def normal(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal(shape, dtype=np.float32)


def tokens(length: int, vocabulary: int = 30000) -> np.ndarray:
    return np.random.default_rng(0).integers(1, vocabulary, (1, length), dtype=np.int64)


def export(module: Any, inputs: Inputs, path: Path, **options: Any) -> Inputs:
    """Exports a torch module; of a transformers model, only its first output."""
    import torch

    class FirstOutput(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = module

        def forward(self, *arguments: Any) -> Any:
            return self.model(**dict(zip(inputs, arguments, strict=True)))[0]

    options = {"dynamo": False, "opset_version": 17} | options
    torch.onnx.export(
        (FirstOutput() if hasattr(module, "config") else module).eval(),
        tuple(torch.from_numpy(value) for value in inputs.values()),
        str(path),
        input_names=list(inputs),
        output_names=["output"],
        verbose=False,
        **options,
    )
    return inputs


def seed_batch_norms(module: Any, example: np.ndarray) -> None:
    """Gives an untrained network statistics under which its activations neither die nor blow up."""
    import torch

    for layer in module.modules():
        if isinstance(layer, torch.nn.modules.batchnorm._BatchNorm):
            layer.momentum = 1.0
            torch.nn.init.uniform_(layer.weight, 0.5, 1.0)
    with torch.no_grad():
        module.train()(torch.from_numpy(np.concatenate([example, example[..., ::-1]])))


def timm_model(name: str, pretrained: bool = True, size: int = 224, **options: Any) -> Recipe:
    def recipe(path: Path) -> Inputs:
        import timm
        import torch

        torch.manual_seed(0)
        image = normal(1, 3, size, size)
        module = timm.create_model(name, pretrained=pretrained)
        if not pretrained:
            seed_batch_norms(module, image)
        return export(module, {"input": image}, path, **options)

    return recipe


def minilm(file: str) -> Recipe:
    def recipe(path: Path) -> Inputs:
        from huggingface_hub import hf_hub_download

        shutil.copyfile(hf_hub_download("Xenova/all-MiniLM-L6-v2", file), path)
        ids = tokens(128)
        return {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }

    return recipe


def transformer_stack(path: Path) -> Inputs:
    import torch

    torch.manual_seed(0)
    layers = [
        torch.nn.TransformerEncoderLayer(256, 8, 1024, activation="gelu", batch_first=True)
        for _ in range(4)
    ]
    inputs = {"input": normal(1, 64, 256)}
    return export(torch.nn.Sequential(*layers), inputs, path, dynamo=True, opset_version=20)


def vit_base(path: Path) -> Inputs:
    from transformers import ViTForImageClassification

    module = ViTForImageClassification.from_pretrained("google/vit-base-patch16-224")
    return export(module, {"pixel_values": normal(1, 3, 224, 224)}, path)


def gpt2(path: Path) -> Inputs:
    from transformers import GPT2LMHeadModel

    module = GPT2LMHeadModel.from_pretrained("openai-community/gpt2", use_cache=False)
    return export(module, {"input_ids": tokens(64)}, path, dynamo=True, opset_version=18)


def whisper_encoder(path: Path) -> Inputs:
    from transformers import WhisperModel

    module = WhisperModel.from_pretrained("openai/whisper-tiny").encoder
    return export(module, {"input_features": normal(1, 80, 3000)}, path)


def whisper_decoder(path: Path) -> Inputs:
    from transformers import WhisperModel

    module = WhisperModel.from_pretrained("openai/whisper-tiny", use_cache=False).decoder
    return export(
        module,
        {"input_ids": tokens(32), "encoder_hidden_states": normal(1, 1500, 384)},
        path,
        dynamo=True,
        opset_version=18,
    )


def segmenter(path: Path) -> Inputs:
    """DeepLabV3 on MobileNetV3, with seeded weights."""
    import torch
    from torchvision.models import segmentation

    torch.manual_seed(0)
    image = normal(1, 3, 320, 320)
    module = segmentation.deeplabv3_mobilenet_v3_large(weights_backbone=None)
    seed_batch_norms(module, image)
    return export(module, {"input": image}, path)


def image_decoder(path: Path) -> Inputs:
    """The layers of a diffusion model's autoencoder, with seeded weights."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    layers: list[nn.Module] = [nn.Conv2d(4, 256, 3, padding=1)]
    for wide, narrow in (256, 128), (128, 64), (64, 32):
        layers += [nn.GroupNorm(32, wide), nn.SiLU(), nn.Conv2d(wide, narrow, 3, padding=1)]
        layers += [nn.Upsample(scale_factor=2), nn.Conv2d(narrow, narrow, 3, padding=1)]
    layers += [nn.GroupNorm(32, 32), nn.SiLU(), nn.Conv2d(32, 3, 3, padding=1)]
    return export(nn.Sequential(*layers), {"input": normal(1, 4, 32, 32)}, path)


def piper(path: Path) -> Inputs:
    """With no noise, so that runtimes can be compared."""
    from huggingface_hub import hf_hub_download

    voice = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    shutil.copyfile(hf_hub_download("rhasspy/piper-voices", voice), path)
    scales = np.array([0, 1, 0], np.float32)
    return {"input": tokens(100, 100), "input_lengths": np.array([100]), "scales": scales}


def kokoro(path: Path) -> Inputs:
    from huggingface_hub import hf_hub_download

    shutil.copyfile(hf_hub_download("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"), path)
    style = normal(1, 256) / 10
    return {"input_ids": tokens(30, 100), "style": style, "speed": np.ones(1, np.float32)}


def static_int8(name: str) -> Recipe:
    """In QDQ form, with a scale for each filter, calibrated on the model's own inputs."""

    def recipe(path: Path) -> Inputs:
        from onnxruntime import quantization

        model = prepare(name)
        batches = iter([model.inputs])
        reader = SimpleNamespace(get_next=lambda: next(batches, None))
        unsigned = quantization.QuantType.QUInt8
        quantization.quantize_static(
            model.path, path, reader, per_channel=True, activation_type=unsigned
        )
        return model.inputs

    return recipe


def smollm2_int4(length: int, past: int) -> Recipe:
    def recipe(path: Path) -> Inputs:
        builder = [
            sys.executable,
            "-m",
            "onnxruntime_genai.models.builder",
            "-p",
            "int4",
            "-e",
            "cpu",
        ]
        builder += ["-m", "HuggingFaceTB/SmolLM2-135M-Instruct", "-o", str(path.parent)]
        builder += ["-c", str(CACHE / "downloads"), "--extra_options", "hf_token=false"]
        subprocess.run(builder, check=True, stdout=sys.stderr)
        caches = {
            f"past_key_values.{layer}.{kind}": normal(1, 3, past, 64)
            for layer in range(30)
            for kind in ("key", "value")
        }
        mask = np.ones((1, past + length), np.int64)
        return {"input_ids": tokens(length), "attention_mask": mask, **caches}

    return recipe


RECIPES: dict[str, Recipe] = {
    "resnet18": timm_model("resnet18.a1_in1k"),
    "minilm": minilm("onnx/model.onnx"),
    "transformer_stack": transformer_stack,
    "resnet50": timm_model("resnet50.a1_in1k"),
    "mobilenetv2": timm_model("mobilenetv2_100", pretrained=False),
    "minilm_quantized": minilm("onnx/model_quantized.onnx"),
    "resnet18_qdq": static_int8("resnet18"),
    "mobilenetv2_qdq": static_int8("mobilenetv2"),
    "smollm2_token": smollm2_int4(1, 127),
    "smollm2_prompt": smollm2_int4(128, 0),
    "vit_base": vit_base,
    "gpt2": gpt2,
    "whisper_encoder": whisper_encoder,
    "whisper_decoder": whisper_decoder,
    "piper": piper,
    "kokoro": kokoro,
    "efficientnet_b0": timm_model("efficientnet_b0", pretrained=False),
    "convnext_tiny": timm_model("convnext_tiny", pretrained=False),
    "densenet121": timm_model("densenet121", pretrained=False),
    "segmenter": segmenter,
    "image_decoder": image_decoder,
}


def prepare(name: str, recipe: Recipe | None = None) -> RealModel:
    """The model of that name in RECIPES, or of the given recipe. Made on first use."""
    folder = CACHE / name
    if not folder.exists():
        unfinished = CACHE / f"{name}.unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        data = unfinished / "test_data_set_0"
        data.mkdir(parents=True)
        inputs = (recipe or RECIPES[name])(unfinished / "model.onnx")
        session = onnxruntime.InferenceSession(unfinished / "model.onnx")
        inputs = {value.name: inputs[value.name] for value in session.get_inputs()}
        names = [value.name for value in session.get_outputs()]
        outputs = dict(zip(names, session.run(None, inputs), strict=True))
        for prefix, values in ("input", inputs), ("output", outputs):
            for index, (key, value) in enumerate(values.items()):
                tensor = onnx.numpy_helper.from_array(value, key)
                onnx.save_tensor(tensor, data / f"{prefix}_{index}.pb")
        unfinished.rename(folder)
    return RealModel(folder / "model.onnx", folder / "test_data_set_0")


if __name__ == "__main__":
    for argument in sys.argv[1:] or RECIPES:
        print(prepare(argument).path, flush=True)
