"""The cases: each kernel's shapes, inputs and reference.

Data is small integers wherever it can be, so that sums are exact in any order.
Each case draws from its own stream, so adding one changes no other.
A module is named for the kernels that it runs, and importing it adds its cases.
"""

from cases import (  # noqa: F401
    collectives,
    copies,
    cute,
    faults,
    fragments,
    gluon,
    grids,
    instructions,
    language,
    products,
    signals,
    vectors,
)
from cases.common import CASES

__all__ = ["CASES"]
