"""Calls the functions of kernels.mlir through TVM-FFI, on the mock driver.

Usage: mock_calls.py LIBRARY
"""

import ctypes
import sys
from ctypes import byref, c_void_p

import tvm_ffi
from mock_tensor import CPU, CUDA, ROCM, Tensor, context, driver

library = tvm_ffi.load_module(sys.argv[1])


def say(text):
    """Keeps its place among the driver's lines."""
    ctypes.CDLL(None).puts(text.encode())


def refuse(function, *arguments):
    try:
        function(*arguments)
    except (TypeError, ValueError) as error:
        say(f"{type(error).__name__}: {error}")
    else:
        raise AssertionError("the call was taken")


def check_chain(*workspace, device=(CUDA, 0)):
    x, y = Tensor((2, 64), range(128), device=device), Tensor((2, 64), device=device)
    doubling = [2 * (i % 65 == 0) for i in range(64 * 64)]
    library.chain(x, Tensor((64, 64), doubling, device=device), y, *workspace)
    assert y.read() == [4 * i for i in range(128)]


stream = c_void_p()
driver.cuStreamCreate(byref(stream), 0)
x, w, y = Tensor((2, 64)), Tensor((64, 64)), Tensor((2, 64))

say("step: a lent workspace, on the caller's stream")
size = library.chain_workspace_size(x, w, y)
assert size == 2 * 64 * 4 + 256
assert size == library.chain_workspace_size((2, 64), tvm_ffi.Shape((64, 64)), (2, 64))
assert library.chain_workspace_size((0, 64), w, (0, 64)) == 0
assert library.twice_workspace_size((3,), (3,)) == 0
# The simulator would report any access beyond it.
workspace = Tensor((size,), [0] * (size + 3), "B")
workspace.byte_offset = 3
with tvm_ffi.use_raw_stream(tvm_ffi.device("cuda:0"), stream.value):
    check_chain(workspace)
assert any(workspace.read())

say("step: the library's own")
check_chain()
check_chain(None)

say("step: the default stream of another GPU")
check_chain(device=(CUDA, 1))
current = c_void_p()
driver.cuCtxGetCurrent(byref(current))
assert current.value == context.value

say("step: scalars, strides and signs")
out = Tensor((7,), kind="d", device=(CPU, 0))
library.scalars(out, True, -128, 2**40, 0.1, 0.1, 3, 0.1)
assert out.read() == [1, -128, 2**40, 0.0999755859375, 0.10009765625, 3, 0.1]
view, result = Tensor((3,), range(8), strides=(3,)), Tensor((3,))
view.byte_offset = 4
library.twice(view, result)
assert result.read() == [2, 8, 14]
copy = Tensor((4,), kind="B")
library.bytes(Tensor((4,), [0, 1, 128, 255], "B"), copy)
assert copy.read() == [0, 1, 128, 255]

say("step: errors")
refuse(library.chain, x, w)
refuse(library.chain, x, 1.5, y)
refuse(library.chain, Tensor((2, 64), kind="i"), w, y)
refuse(library.chain, x, Tensor((64,)), y)
refuse(library.chain, x, Tensor((64, 32)), y)
refuse(library.chain, x, w, Tensor((3, 64)))
refuse(library.chain, x, Tensor((64, 64), strides=(1, 64)), y)
refuse(library.chain, x, Tensor((64, 64), device=(CPU, 0)), y)
refuse(library.chain, x, Tensor((64, 64), device=(ROCM, 0)), y)
refuse(library.chain, x, w, Tensor((2, 64), device=(CUDA, 1)))
refuse(library.chain, x, w, y, Tensor((size - 1,), kind="B"))
refuse(library.chain, x, w, y, Tensor((size,), strides=(2,)))
refuse(library.chain, x, w, y, Tensor((size,), device=(CPU, 0)))
refuse(library.chain, x, w, y, size)
refuse(library.chain_workspace_size, (2, 64), (64, 64, 1), (2, 64))
refuse(library.chain_workspace_size, (2.5, 64), w, y)
refuse(library.scalars, out, True, 128, 0, 0, 0, 0, 0)
refuse(library.scalars, out, True, 1.0, 0, 0, 0, 0, 0)
refuse(library.scalars, out, 2, 0, 0, 0, 0, 0, 0)
refuse(library.scalars, out, True, 0, 0, "one", 0, 0, 0)
refuse(library.scalars, Tensor((7,), kind="d"), True, 0, 0, 0, 0, 0, 0)
refuse(library.bytes, Tensor((4,), kind="b"), copy)
