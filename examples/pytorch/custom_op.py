"""Makes a kernel an op of PyTorch's, for torch.compile and for CUDA graphs.

Usage: tile-compile ../matmul.mlir -o libmatmul.so
       python3 custom_op.py ./libmatmul.so
"""

import sys

import torch
import tvm_ffi
from torch import Tensor

library = tvm_ffi.load_module(sys.argv[1])


def make_result(a: Tensor, b: Tensor) -> Tensor:
    torch._check(a.shape[1] == b.shape[1])
    return a.new_empty(a.shape[0], b.shape[0])


@torch.library.custom_op("tile::matmul", mutates_args=())
def matmul(a: Tensor, b: Tensor) -> Tensor:
    c = make_result(a, b)
    library.matmul(a.contiguous(), b.contiguous(), c)
    return c


matmul.register_fake(make_result)


@torch.compile(fullgraph=True)
def layer(x: Tensor, w: Tensor) -> Tensor:
    return matmul(2 * x, w).relu()


x = torch.randn(1000, 512, dtype=torch.bfloat16, device="cuda")
w = torch.randn(768, 512, dtype=torch.bfloat16, device="cuda")
torch.testing.assert_close(layer(x, w), (2 * x @ w.T).relu())

graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    y = layer(x, w)
x.normal_()
graph.replay()
torch.testing.assert_close(y, (2 * x @ w.T).relu())
print("The op matches PyTorch, compiled and in a graph.")
