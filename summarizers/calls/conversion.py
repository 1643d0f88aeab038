"""Merges a LoRA adapter into FLAN-T5 and writes it in 8 bits for CTranslate2, with NumPy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .weights import read_weights

# LoRA's alpha over its rank.
_STRENGTH = 2


def convert(base: Path, adapter: Path | None, output: Path) -> None:
    config = json.loads((base / "config.json").read_text(encoding="utf-8"))
    weights = read_weights(base / "model.safetensors")
    if adapter:
        _merge(weights, adapter)
    spec: Any = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = weights["shared.weight"]
    spec.decoder.projection.weight = weights["lm_head.weight"]
    for name in ("encoder", "decoder"):
        _fill_stack(getattr(spec, name), name, weights, config["relative_attention_max_distance"])
    vocabulary = Tokenizer.from_file(str(base / "tokenizer.json")).get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    tokens += [f"<unused_{number}>" for number in range(config["vocab_size"] - len(tokens))]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.validate()
    spec.optimize("int8")
    spec.save(str(output))
    shutil.copyfile(base / "tokenizer.json", output / "tokenizer.json")


def _merge(weights: dict[str, NDArray], adapter: Path) -> None:
    factors = read_weights(adapter)
    try:
        for layer in {name.partition(".lora_")[0] for name in factors}:
            # In 64 bits the product is the same whatever order the machine adds it in.
            down, up = (factors[f"{layer}.lora_{side}.weight"].astype(np.float64) for side in "AB")
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + (_STRENGTH * up @ down).astype(np.float32)
    except (KeyError, ValueError) as error:
        raise ValueError(f"{adapter} is no adapter for this size of FLAN-T5: {error}") from error


def _fill_stack(stack: Any, name: str, weights: dict[str, NDArray], max_distance: int) -> None:
    def joined(prefix: str, *parts: str) -> NDArray:
        return np.concatenate([weights[f"{prefix}.{part}.weight"] for part in parts])

    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{name}.final_layer_norm.weight"]
    # Every layer uses the first one's table of positions.
    positions = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for number, layer in enumerate(stack.layer):
        block = f"{name}.block.{number}.layer"
        layer.self_attention.relative_attention_bias = positions
        layer.self_attention.relative_attention_max_distance = np.int32(max_distance)
        attentions: list[tuple[Any, str, tuple[str, ...]]] = [(layer.self_attention, "SelfAttention", ("qkv", "o"))]
        if name == "decoder":
            attentions.append((layer.attention, "EncDecAttention", ("q", "kv", "o")))
        for place, (attention, module, groups) in enumerate(attentions):
            attention.queries_scale = 1.0
            attention.layer_norm.gamma = weights[f"{block}.{place}.layer_norm.weight"]
            for linear, group in zip(attention.linear, groups, strict=True):
                linear.weight = joined(f"{block}.{place}.{module}", *group)
        last = f"{block}.{len(attentions)}"
        layer.ffn.layer_norm.gamma = weights[f"{last}.layer_norm.weight"]
        for linear, part in (
            (layer.ffn.linear_0, "wi_0"),
            (layer.ffn.linear_0_noact, "wi_1"),
            (layer.ffn.linear_1, "wo"),
        ):
            linear.weight = weights[f"{last}.DenseReluDense.{part}.weight"]
