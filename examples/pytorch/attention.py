"""Causal attention with grouped queries, as a function that autograd can go through.

Usage: tile-compile ../attention_forward.mlir -D causal=true -o libforward.so
       tile-compile ../attention_backward.mlir -D causal=true -o libbackward.so
       python3 attention.py ./libforward.so ./libbackward.so
"""

import sys

import torch
import tvm_ffi
from torch import Tensor
from torch.autograd.function import FunctionCtx, once_differentiable

run_forward = tvm_ffi.load_module(sys.argv[1]).attention_forward
run_backward = tvm_ffi.load_module(sys.argv[2]).attention_backward


class Attention(torch.autograd.Function):
    """Tensors are [batch, heads, length, 128], and dense along the last dimension."""

    @staticmethod
    def forward(context: FunctionCtx, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        out, lse = torch.empty_like(q), q.new_empty(q.shape[:3], dtype=torch.float32)
        unpacked = q.new_empty(1, dtype=torch.int32)
        run_forward(q, k, v, out, lse, unpacked, unpacked, 0, q.shape[3] ** -0.5, 1.0)
        context.save_for_backward(q, k, v, out, lse, unpacked)
        return out

    @staticmethod
    @once_differentiable
    def backward(context: FunctionCtx, d_out: Tensor) -> tuple[Tensor, ...]:
        q, k, v, out, lse, unpacked = context.saved_tensors
        gradients = tuple(torch.empty_like(tensor) for tensor in (q, k, v))
        tensors = (q, k, v, out, d_out.contiguous(), lse, *gradients)
        run_backward(*tensors, unpacked, unpacked, 0, 0, q.shape[3] ** -0.5)
        return gradients


def attend_in_f32(*inputs: Tensor) -> Tensor:
    return torch.nn.functional.scaled_dot_product_attention(
        *(tensor.float() for tensor in inputs), is_causal=True, enable_gqa=True
    )


# A model's projections give [batch, length, heads, size], which needs no copy.
leaves = [
    torch.randn(2, 1000, heads, 128, device="cuda").bfloat16().requires_grad_()
    for heads in (8, 2, 2)
]
weights = torch.randn(2, 8, 1000, 128, device="cuda")
results = []
for attend in (Attention.apply, attend_in_f32):
    out = attend(*(leaf.transpose(1, 2) for leaf in leaves))
    results.append([out.float(), *torch.autograd.grad((out * weights).sum(), leaves)])
torch.testing.assert_close(*results, rtol=0.02, atol=0.03)
print("The result and its gradients match PyTorch's.")
