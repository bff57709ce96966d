"""Tiny seeded transformers whose sizes vary from run to run, as they do when a model is served."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from real_models import Inputs

TEXT = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "vocab_size": 100,
}


@dataclass(frozen=True)
class VaryingModel:
    module: Any
    # For each input, its sizes: numbers, names, or a sum of names such as "past+sequence".
    shapes: dict[str, list[int | str]]
    # The values of the names when the model is exported.
    example: dict[str, int]

    def named_axes(self) -> dict[str, dict[int, str]]:
        return {
            name: {axis: size for axis, size in enumerate(shape) if isinstance(size, str)}
            for name, shape in self.shapes.items()
        }

    def inputs(self, sizes: dict[str, int]) -> Inputs:
        random = np.random.default_rng(0)
        inputs: Inputs = {}
        for name, stated in self.shapes.items():
            shape = [
                sum(sizes[part] for part in size.split("+")) if isinstance(size, str) else size
                for size in stated
            ]
            if name.endswith("ids"):
                inputs[name] = random.integers(1, 50, shape, dtype=np.int64)
            elif name.endswith("mask"):
                inputs[name] = np.ones(shape, np.int64)
                inputs[name][-1, 1:2] = 0
            else:
                inputs[name] = random.standard_normal(shape, dtype=np.float32)
        return inputs


VaryingArchitecture = Callable[[], VaryingModel]


def seeded(kind: str, **options: Any) -> Any:
    import transformers

    model = getattr(transformers, kind)
    return model(model.config_class(**options))


def cached_decoder(kind: str, key_heads: int, **options: Any) -> VaryingArchitecture:
    """Takes the keys and values of the earlier tokens, and returns them with the new ones."""

    def build() -> VaryingModel:
        import torch
        from transformers import DynamicCache

        class Step(torch.nn.Module):
            def __init__(self) -> None:
                super().__init__()
                # With the usual small weights, attention is even and would hide a wrong position.
                self.model = seeded(kind, initializer_range=0.3, **TEXT, **options)

            def forward(self, *inputs: Any) -> Any:
                ids, mask, *past = inputs
                cache = DynamicCache()
                for layer in range(len(past) // 2):
                    cache.update(past[2 * layer], past[2 * layer + 1], layer)
                logits = self.model(ids, attention_mask=mask, past_key_values=cache).logits
                return logits, *(x for layer in cache.layers for x in (layer.keys, layer.values))

        shapes: dict[str, list[int | str]] = {
            "input_ids": ["batch", "sequence"],
            "attention_mask": ["batch", "past+sequence"],
        }
        for name in "0.key", "0.value", "1.key", "1.value":
            shapes[f"past_key_values.{name}"] = ["batch", key_heads, "past", 8]
        return VaryingModel(Step(), shapes, {"batch": 2, "sequence": 5, "past": 7})

    return build


def translator(kind: str, **options: Any) -> VaryingArchitecture:
    return lambda: VaryingModel(
        seeded(kind, use_cache=False, **TEXT, **options),
        {
            "input_ids": ["batch", "source"],
            "attention_mask": ["batch", "source"],
            "decoder_input_ids": ["batch", "target"],
        },
        {"batch": 2, "source": 9, "target": 5},
    )


def speech() -> VaryingModel:
    convolutions = {"conv_dim": [16] * 3, "conv_kernel": [10, 3, 2], "conv_stride": [5, 2, 2]}
    return VaryingModel(
        seeded("WavLMForCTC", num_conv_pos_embeddings=16, **convolutions, **TEXT),
        {"input_values": ["batch", "samples"]},
        {"batch": 2, "samples": 400},
    )


def detector() -> VaryingModel:
    from transformers import ResNetConfig

    backbone = ResNetConfig(
        embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1], out_features=["stage2"]
    )
    sizes = {"d_model": 32, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48, "num_queries": 5}
    sizes |= {"encoder_layers": 1, "decoder_layers": 1}
    return picture("DetrForObjectDetection", backbone_config=backbone, init_std=0.3, **sizes)


def picture(kind: str, **options: Any) -> VaryingModel:
    return VaryingModel(
        seeded(kind, **options),
        {"pixel_values": ["batch", 3, "height", "width"]},
        {"batch": 2, "height": 48, "width": 64},
    )


GROUPED = {"num_key_value_heads": 2, "head_dim": 8}
QWEN = cached_decoder("Qwen3ForCausalLM", 2, **GROUPED)
GPT2 = cached_decoder("GPT2LMHeadModel", 4)
NEXT_TOKEN = {"batch": 3, "sequence": 1, "past": 11}
PROMPT = {"batch": 1, "sequence": 6, "past": 0}
TRANSLATION = {"batch": 3, "source": 21, "target": 1}
PHOTO = {"batch": 1, "height": 72, "width": 40}

# Each with the sizes at which it is run.
VARYING: dict[str, tuple[VaryingArchitecture, dict[str, int]]] = {
    "qwen_next_token": (QWEN, NEXT_TOKEN),
    "qwen_prompt": (QWEN, PROMPT),
    "gpt2_next_token": (GPT2, NEXT_TOKEN),
    "gpt2_prompt": (GPT2, PROMPT),
    "bloom": (cached_decoder("BloomForCausalLM", 4), NEXT_TOKEN),
    "gemma": (cached_decoder("Gemma2ForCausalLM", 2, sliding_window=4, **GROUPED), NEXT_TOKEN),
    "bart": (
        translator(
            "BartModel",
            decoder_layers=1,
            decoder_attention_heads=4,
            encoder_ffn_dim=48,
            decoder_ffn_dim=48,
        ),
        TRANSLATION,
    ),
    "mt5": (translator("MT5Model", d_kv=8, d_ff=48, num_decoder_layers=1), TRANSLATION),
    "wavlm": (speech, {"batch": 3, "samples": 333}),
    "detr": (detector, PHOTO),
    "dinov2": (lambda: picture("Dinov2Model", patch_size=8, image_size=32, **TEXT), PHOTO),
}
