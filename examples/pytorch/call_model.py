"""Calls the model that export_model.py compiled, and compares it with PyTorch.

Usage: python3 call_model.py FOLDER
"""

import sys
from pathlib import Path

import torch
import tvm_ffi
from mlp import WIDTH, make_model

folder = Path(sys.argv[1])
library = tvm_ffi.load_module(folder / "libmlp.so")

x = torch.randn(1000, WIDTH, dtype=torch.bfloat16, device="cuda")
y = torch.empty_like(x)
# Without this last argument, the library would keep a workspace of its own.
workspace = x.new_empty(library.mlp_workspace_size(x, y), dtype=torch.uint8)
library.mlp(x, y, workspace)

model = make_model().cuda()
model.load_state_dict(torch.load(folder / "mlp.pt"))
torch.testing.assert_close(y, model(x), rtol=1.6e-2, atol=4e-3)
print("The library matches PyTorch.")
