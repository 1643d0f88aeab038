"""Tunes FLAN-T5 with LoRA on prompts and their answers, on a GPU if there is one."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save
from tqdm import tqdm
from transformers import T5ForConditionalGeneration, logging

from ..summarizers.calls.hub import fetch_base
from ..summarizers.calls.writer import load_tokenizer

_BATCH = 16
_PREFIX = "base_model.model."
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_IS_QUICK = torch.cuda.is_bf16_supported() if _DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()


def quick_precision() -> torch.autocast:
    """16 bits, where the hardware has them."""
    return torch.autocast(_DEVICE, torch.bfloat16, enabled=_IS_QUICK)


def load_model(size: str, rank: int, modules: Sequence[str], adapter: Path | None = None) -> Any:
    """Alpha is twice the rank, as `conversion` takes it to be. An `adapter` brings its own rank and modules."""
    torch.manual_seed(0)
    weights = load_file(adapter) if adapter else {}
    if weights:
        rank = min(next(iter(weights.values())).shape)
        modules = sorted({name.partition(".lora_")[0] for name in weights})
    # It warns that FLAN-T5's embeddings are not tied, which is as it should be.
    logging.set_verbosity_error()
    base = T5ForConditionalGeneration.from_pretrained(fetch_base(size), dropout_rate=0.0, attn_implementation="eager")
    model = get_peft_model(base, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=list(modules)))
    if weights:
        set_peft_model_state_dict(model, {_PREFIX + name: weight.float() for name, weight in weights.items()})
    return model


def train_adapter(
    model: Any, size: str, pairs: Sequence[tuple[str, str]], file: Path, epochs: int, learning_rate: float
) -> None:
    """Writes `file` after every epoch."""
    tokenizer = load_tokenizer(fetch_base(size))
    examples = [(tokenizer.encode(prompt).ids, tokenizer.encode(answer).ids) for prompt, answer in pairs]
    model.to(_DEVICE).train()
    for layer in model.modules():
        # Autocast would otherwise convert each frozen matrix anew at every step.
        if _IS_QUICK and isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.to(torch.bfloat16)
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, lr=learning_rate, weight_decay=0.0, fused=True)
    steps = epochs * -(-len(examples) // _BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (1 + steps // 20), 1.02 - step / steps)
    )
    order = random.Random(0)
    with tqdm(total=steps, desc="tuning", file=sys.stderr, mininterval=1 if sys.stderr.isatty() else 30) as progress:
        for _ in range(epochs):
            examples.sort(key=lambda example: len(example[0]) + 2 * len(example[1]) + order.uniform(0, 8))
            batches = [examples[start : start + _BATCH] for start in range(0, len(examples), _BATCH)]
            order.shuffle(batches)
            for batch in batches:
                prompts = _padded([prompt for prompt, _ in batch], 0).to(_DEVICE)
                answers = _padded([answer for _, answer in batch], -100).to(_DEVICE)
                with quick_precision():
                    loss = model(input_ids=prompts, attention_mask=prompts != 0, labels=answers, use_cache=False).loss
                loss.backward()
                torch.nn.utils.clip_grad_norm_(trained, 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
                progress.update()
            weights = get_peft_model_state_dict(model, save_embedding_layers=False)
            file.write_bytes(save({name.removeprefix(_PREFIX): one.half().cpu() for name, one in weights.items()}))


def _padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    # Few distinct shapes let the CPU's kernels be reused.
    width = -(-max(map(len, rows)) // 4) * 4
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])
