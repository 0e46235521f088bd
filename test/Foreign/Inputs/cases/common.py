"""How a case is added, and what the cases are made of."""

import zlib

import numpy as np
from corpus import Buffer, Case, Map

CASES = []
# NumPy promises that this generator's streams never change.
random = np.random.RandomState()
f16, f32, f64 = np.float16, np.float32, np.float64
i8, i32, u32, i64 = np.int8, np.int32, np.uint32, np.int64


def add(name, group, source, make, *args, arch=90, lenient=False, **keywords):
    random.seed(zlib.crc32(name.encode()))
    fields = {"entry": make.__name__, **make(*args, **keywords)}
    # Triton emits no tcgen05.fence.
    lenient = lenient or (arch == 100 and source.endswith(".py"))
    CASES.append(Case(name, group, source, arch=arch, lenient=lenient, **fields))


def case(group, source, **keywords):
    """Adds a case that is named after its function, as its kernel is."""

    def decorate(make):
        add(make.__name__, group, source, make, **keywords)
        return make

    return decorate


def ints(*shape, low=-3, high=4, type=i32):
    return random.randint(low, high + 1, shape, i64).astype(type)


def zeros(count):
    return np.zeros(count, i32)


def out(expected, type=None, tolerance=0):
    """An output, which starts with a value that shows what was not written."""
    expected = np.ascontiguousarray(expected, type)
    return Buffer(np.full_like(expected, 111), expected, tolerance)


def summed(expected, type=i32):
    """An output that starts at zero."""
    expected = np.ascontiguousarray(expected, type)
    return Buffer(np.zeros_like(expected), expected)


def encode(values, type):
    """Holds small integers in one of Triton's types."""
    values = np.ascontiguousarray(values, f32)
    bits = values.view(u32)
    if type == "bf16":
        return Buffer((bits >> 16).astype(np.uint16), type=type)
    if type in ("fp8e4nv", "fp8e5"):
        fraction, bias = (3, 7) if type == "fp8e4nv" else (2, 15)
        size = (bits & 0x7FFFFFFF).astype(i64) >> 23 - fraction
        size = np.maximum(size - (127 - bias << fraction), 0)
        return Buffer((size | bits >> 31 << 7).astype(np.uint8), type=type)
    return Buffer(values.astype({"fp16": f16, "fp32": f32, "i8": i8}[type]))


def tiles(size, tile):
    return -(-size // tile)


def normalized_exp(x):
    odds = np.exp(x - x.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def operands(type, order, m, n, k, result=None):
    """`order` gives the contiguous dimension of A and of B."""
    a, b = ints(m, k), ints(k, n, low=-4, high=2)
    return (
        encode(a if order[0] == "k" else a.T, type),
        encode(b if order[1] == "n" else b.T, type),
        out(a @ b, result or (i32 if type == "i8" else f32)),
    )


def mapped_operands(type, order, tile, size, result=None):
    bm, bn, bk = tile
    a, b, c = operands(type, order, *size, result)
    return [
        Map(a, (bm, bk) if order[0] == "k" else (bk, bm)),
        Map(b, (bk, bn) if order[1] == "n" else (bn, bk)),
        Map(c, (bm, bn)),
    ]


def launch(grid, block, *args, **fields):
    grid, block = (s if isinstance(s, tuple) else (s,) for s in (grid, block))
    return dict(grid=grid, block=block, args=list(args), **fields)
