"""Asks for the workspaces of sizes.mlir, and lends them.

Usage: mock_sizes.py LIBRARY
"""

import sys

import tvm_ffi
from mock_tensor import Tensor

library = tvm_ffi.load_module(sys.argv[1])

x = Tensor((256,), range(256))
size = library.computed_workspace_size(x, 3)
assert size == 256 * 4 + 256
workspace = Tensor((size,), kind="B")
library.computed(x, 3, workspace)
assert x.read() == [2 * i for i in range(256)]
assert any(workspace.read())

x = Tensor((4,), [1, 2, 3, 4])
assert library.late_workspace_size(x, 4) == 0
assert x.read() == [1, 2, 3, 4]
library.late(x, 4, workspace)
assert x.read() == [4, 8, 12, 16]
