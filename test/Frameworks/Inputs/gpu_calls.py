"""What only real frameworks on a real GPU can show. scripts/test-gpu runs it.

It needs libkernels.so and libmatmul.so in the current folder.
"""

import os
from concurrent.futures import ThreadPoolExecutor

import cupy
import jax
import jax_tvm_ffi
import numpy as np
import pytest
import torch
import tvm_ffi
from cuda.bindings import driver

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
kernels = tvm_ffi.load_module("./libkernels.so")
matmul = tvm_ffi.load_module("./libmatmul.so").matmul
SLOW_CYCLES = 1_000_000_000


def make_operands(rows):
    """Small whole numbers, whose products are exact in any order."""
    x, w = (torch.randint(-3, 4, (n, 64), device="cuda").float() for n in (rows, 64))
    return x, w, torch.empty_like(x)


def lend(is_lent, *arguments):
    size = kernels.chain_workspace_size(*arguments)
    assert size > 0
    return torch.empty(size, dtype=torch.uint8, device="cuda") if is_lent else None


def cuda(result):
    assert result[0] == driver.CUresult.CUDA_SUCCESS
    return result[-1]


def avoids_the_default_stream(x, w, y):
    """The first round loads everything. In the second, that stream is blocked."""
    default = torch.cuda.default_stream()
    for cycles in (0, SLOW_CYCLES):
        torch.cuda.synchronize()
        with torch.cuda.stream(default):
            torch.cuda._sleep(cycles)
        x += 1
        kernels.chain(x, w, y)
        assert (y == x @ w @ w).all()
    assert not default.query()


def test_follows_the_current_stream():
    operands = make_operands(1000)
    with torch.cuda.stream(torch.cuda.Stream()):
        avoids_the_default_stream(*operands)


@pytest.mark.parametrize("is_lent", [False, True])
def test_eight_threads_on_eight_streams(is_lent):
    def work(number):
        with torch.cuda.stream(torch.cuda.Stream()):
            wrong = torch.zeros((), dtype=torch.int64, device="cuda")
            for step in range(200):
                x, w, y = make_operands(1 + (number * 7919 + step * 104729) % 200_000)
                kernels.chain(x, w, y, lend(is_lent, x, w, y))
                wrong += (y != x @ w @ w).sum()
            return int(wrong)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [0] * 8


@pytest.mark.parametrize("is_lent", [False, True])
def test_a_graph_is_cloned_and_instantiated_twice(is_lent):
    x, w, y = make_operands(5000)
    workspace = lend(is_lent, x, w, y)
    graph = torch.cuda.CUDAGraph(keep_graph=True)
    with torch.cuda.graph(graph):
        kernels.chain(x, w, y, workspace)
    original = driver.CUgraph(graph.raw_cuda_graph())
    clone = cuda(driver.cuGraphClone(original))
    instances = [
        cuda(driver.cuGraphInstantiate(each, 0)) for each in (original, clone) * 2
    ]
    graph.reset()
    cuda(driver.cuGraphDestroy(clone))
    for instance in instances:
        x += 1
        cuda(driver.cuGraphLaunch(instance, torch.cuda.current_stream().cuda_stream))
        assert torch.equal(y, x @ w @ w)
        cuda(driver.cuGraphExecDestroy(instance))


def test_errors_name_the_argument():
    a, b, c = torch.zeros(3, 64, 64, dtype=torch.bfloat16, device="cuda")
    for wrong, kind, text in [
        (b.half(), TypeError, "has dtype float16, but needs bfloat16"),
        (b[0], ValueError, "has rank 1"),
        (b.T, ValueError, "has stride 64"),
        (b.cpu(), ValueError, "is in host memory"),
    ]:
        with pytest.raises(kind, match=rf"argument 1 \(B\) of matmul {text}"):
            matmul(a, wrong, c)


def test_cupy_on_its_default_stream():
    x, w, y = map(cupy.from_dlpack, make_operands(1000))
    kernels.chain(x, w, y)
    assert (y == x @ w @ w).all()


def test_cupy_on_a_stream_that_is_named():
    x, w, y = map(cupy.from_dlpack, make_operands(1000))
    stream = cupy.cuda.Stream(non_blocking=True)
    named = tvm_ffi.use_raw_stream(tvm_ffi.device("cuda:0"), stream.ptr)
    with stream, named:
        avoids_the_default_stream(x, w, y)


def test_jax_arrays_outside_jit():
    x, w, _ = make_operands(1000)
    y = torch.empty_like(x)
    kernels.chain(*(jax.numpy.asarray(each.cpu()) for each in (x, w)), y)
    assert torch.equal(y, x @ w @ w)


def test_jax_lends_a_workspace():
    jax_tvm_ffi.register_ffi_target(
        "chain", kernels.chain, platform="gpu", allow_cuda_graph=True
    )

    @jax.jit
    def chain(x, w):
        size = kernels.chain_workspace_size(x.shape, w.shape, x.shape)
        results = x, jax.ShapeDtypeStruct((size,), np.uint8)
        return jax.ffi.ffi_call("chain", results)(x + 1, w)[0] + 1

    for _ in range(3):
        x, w, _ = (each.cpu().numpy() for each in make_operands(1000))
        assert (np.asarray(chain(x, w)) == (x + 1) @ w @ w + 1).all()
