"""Compiles an nn.Module, with its weights, for any number of rows.

It needs torch-mlir, ml_dtypes and tile-compile, but no GPU.
Usage: python3 export_model.py FOLDER
"""

import subprocess
import sys
from pathlib import Path

import torch
from mlp import WIDTH, make_model
from torch_mlir import fx

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
model = make_model()
torch.save(model.state_dict(), folder / "mlp.pt")

sample = torch.randn(8, WIDTH, dtype=torch.bfloat16)
rows = {0: torch.export.Dim("rows")}
program = torch.export.export(model, (sample,), dynamic_shapes=[rows])
linalg = fx.export_and_import(program, output_type="linalg-on-tensors")

source, library = folder / "mlp.mlir", folder / "libmlp.so"
source.write_text(str(linalg), encoding="utf-8")
subprocess.run(["tile-compile", source, "--entry-name=mlp", "-o", library], check=True)
