"""The model that export_model.py compiles, and that call_model.py calls."""

import torch
from torch import nn

WIDTH = 256


def make_model() -> nn.Module:
    layers = nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH)
    return nn.Sequential(*layers).to(torch.bfloat16).eval()
