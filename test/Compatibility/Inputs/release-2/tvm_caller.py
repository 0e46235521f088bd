"""Calls the TVM-FFI functions of the library that it is given."""

import sys

import tvm_ffi
from mock_tensor import Tensor

library = tvm_ffi.load_module(sys.argv[1])
x, y = Tensor((4,), [5, 6, 7, 8]), Tensor((4,))
library.weigh(x, y)
print("own:", *y.read())
size = library.weigh_workspace_size(y, (4,))
library.weigh(y, x, Tensor((size,), kind="B"))
print("lent:", *x.read())
