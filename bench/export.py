"""Writes the files of `models/` that come from `networks.py`, and a pretrained one.

It needs torch, torch-mlir and transformers, but no GPU. Usage: python3 -m bench.export
"""

from collections.abc import Callable

import torch
import transformers
from torch import Tensor
from torch_mlir import fx

from bench import networks
from bench.sources import ROOT

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES, LENGTH = 32, 128


class Function(torch.nn.Module):
    def __init__(self, function: Callable[..., Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.function(*inputs)


def export(name: str, function: Callable[..., Tensor], inputs: list[Tensor]) -> None:
    linalg = fx.export_and_import(
        Function(function), *inputs, output_type="linalg-on-tensors"
    )
    (ROOT / "bench" / "models" / f"{name}.mlir").write_text(str(linalg), "utf-8")


def export_minilm() -> None:
    """Its weights are arguments, which are saved with its own result in f32."""
    model = transformers.AutoModel.from_pretrained(MINILM, add_pooling_layer=False)
    names, weights = zip(*model.eval().named_parameters(), strict=True)
    # Paragraphs of this project's manual, cut or padded to one length.
    pages = sorted((ROOT / "docs" / "guide").glob("*.md"))
    texts = [page.read_text("utf-8").split("\n\n")[1] for page in pages]
    tokens = transformers.AutoTokenizer.from_pretrained(MINILM)(
        (texts * SENTENCES)[:SENTENCES],
        padding="max_length",
        truncation=True,
        max_length=LENGTH,
        return_tensors="pt",
    )

    def encode(ids: Tensor, mask: Tensor, *weights: Tensor) -> Tensor:
        places = torch.arange(LENGTH)[None]
        given = {"position_ids": places, "token_type_ids": torch.zeros_like(ids)}
        named = dict(zip(names, weights, strict=True))
        output = torch.func.functional_call(model, named, (ids, mask), given)
        return output.last_hidden_state

    text = [tokens["input_ids"], tokens["attention_mask"]]
    inputs = [*text, *(each.detach().bfloat16() for each in weights)]
    with torch.no_grad():
        expected = encode(*text, *(each.float() for each in inputs[2:]))
    networks.MINILM_DATA.parent.mkdir(exist_ok=True)
    torch.save((inputs, expected), networks.MINILM_DATA)
    export("hub_minilm", encode, inputs)


for name, (function, _) in networks.ATTENTION.items():
    export(f"torch_{name}", function, networks.make_attention_inputs(name))
export("torch_sentence", networks.bert_layer, networks.make_bert_inputs(1))
export_minilm()
