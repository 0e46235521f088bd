"""The text of each kernel, and the values of its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

ROOT = Path(__file__).resolve().parent.parent
Size = int | Literal["?"]


@dataclass(frozen=True)
class Source:
    text: str
    # What `-D` sets: parameters, and attributes such as `tile.threads`.
    defines: Mapping[str, object] = field(default_factory=dict)
    # The function to call, if there are several.
    entry: str = "main"
    # For linalg input: the text that opens the attributes of its main op.
    hints_after: str = ""

    @property
    def is_linalg(self) -> bool:
        return "tile.launch" not in self.text

    @property
    def flags(self) -> list[str]:
        return [f"-D{name}={value}" for name, value in self.defines.items()]

    def changed(self, settings: Mapping[str, object]) -> "Source":
        return replace(self, defines={**self.defines, **settings})


def read(path: str, **defines: int) -> Source:
    return Source((ROOT / path).read_text(encoding="utf-8"), defines)


def example(name: str, **defines: int) -> Source:
    return read(f"examples/{name}.mlir", **defines)


def attention(size: int, causal: bool) -> Source:
    source = example("causal_attention" if causal else "attention", size=size)
    tall = {"queries": 256, "keys": 64, "tile.threads": 512}
    return source.changed(tall if size == 64 else {})


def linalg_matmul(
    m: Size, n: Size, k: Size, is_nk: bool, element: str, hints: str = ""
) -> Source:
    """The result is bf16, or f32 for operands of f32."""
    result = "f32" if element == "f32" else "bf16"
    a, c = f"memref<{m}x{k}x{element}>", f"memref<{m}x{n}x{result}>"
    b = f"memref<{n}x{k}x{element}>" if is_nk else f"memref<{k}x{n}x{element}>"
    sums = f"memref<{m}x{n}xf32>"
    sizes = ", ".join(name for name, size in (("%m", m), ("%n", n)) if size == "?")
    text = f"""
func.func @matmul(%A: {a}, %B: {b}, %C: {c}) {{
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %C, %c0 : {c}
  %n = memref.dim %C, %c1 : {c}
  %T = memref.alloc({sizes}) : {sums}
  linalg.fill ins(%zero : f32) outs(%T : {sums})
  linalg.matmul indexing_maps = [
      affine_map<(m, n, k) -> (m, k)>,
      affine_map<(m, n, k) -> ({"n, k" if is_nk else "k, n"})>,
      affine_map<(m, n, k) -> (m, n)>] {{{hints}}}
      ins(%A, %B : {a}, {b}) outs(%T : {sums})
  linalg.copy ins(%T : {sums}) outs(%C : {c})
  memref.dealloc %T : {sums}
  return
}}
"""
    return Source(text, hints_after="(m, n)>] {")


def linalg_transpose(rows: int, columns: int) -> Source:
    x, y = f"memref<{rows}x{columns}xbf16>", f"memref<{columns}x{rows}xbf16>"
    return Source(f"""
func.func @transpose(%X: {x}, %Y: {y}) {{
  linalg.transpose ins(%X : {x}) outs(%Y : {y}) permutation = [1, 0]
  return
}}
""")


def column_sums(rows: int, columns: int) -> Source:
    """With no columns, the sum of a vector."""
    row = f"{columns}x" if columns else ""
    x, y = f"tensor<{rows}x{row}f32>", f"tensor<{row}f32>"
    return Source(f"""
func.func @sums(%x: {x}) -> {y} {{
  %zero = arith.constant dense<0.0> : {y}
  %y = linalg.reduce {{ arith.addf }} ins(%x : {x}) outs(%zero : {y}) dimensions = [0]
  return %y : {y}
}}
""")


def row_softmax(rows: int, columns: int) -> Source:
    x = f"tensor<{rows}x{columns}xbf16>"
    return Source(f"""
func.func @softmax(%x: {x}) -> {x} {{
  %empty = tensor.empty() : {x}
  %y = linalg.softmax dimension(1) ins(%x : {x}) outs(%empty : {x}) -> {x}
  return %y : {x}
}}
""")


def convolution(
    batch: int,
    side: int,
    channels: int,
    filters: int,
    taps: int,
    stride: int,
    groups: int,
    is_nchw: bool,
) -> Source:
    """Of f16, padded to keep its size. It has a loop over groups, even over one."""

    def arrange(first: object, channel: object, row: object, column: object) -> str:
        order = (channel, row, column) if is_nchw else (row, column, channel)
        return ", ".join(map(str, (first, *order)))

    def tensor(first: int, channel: int, extent: int, element: str = "f16") -> str:
        sizes = arrange(first, channel, extent, extent).replace(", ", "x")
        return f"tensor<{sizes}x{element}>"

    def grouped(first: int, channel: int, extent: int, element: str = "f16") -> str:
        sizes = arrange(first, f"{groups}, {channel // groups}", extent, extent)
        return f"tensor<{sizes.replace(', ', 'x')}x{element}>"

    pad, out = taps // 2, (side - 1) // stride + 1
    x, y = tensor(batch, channels, side), tensor(batch, filters, out)
    padded = tensor(batch, channels, side + 2 * pad)
    image = grouped(batch, channels, side + 2 * pad)
    sums, rounded = grouped(batch, filters, out, "f32"), grouped(batch, filters, out)
    w = tensor(filters, channels // groups, taps)
    each = tensor(filters // groups, channels // groups, taps)
    weights = each.replace("<", f"<{groups}x")
    joined = "[[0], [1, 2], [3], [4]]" if is_nchw else "[[0], [1], [2], [3, 4]]"
    margins = arrange(0, 0, pad, pad)
    maps = ", ".join(
        f"affine_map<(n, g, f, y, x, i, j, c) -> ({results})>"
        for results in (
            arrange("n", "g, c", f"y * {stride} + i", f"x * {stride} + j"),
            arrange("g, f", "c", "i", "j"),
            arrange("n", "g, f", "y", "x"),
        )
    )

    def shape(tensor_type: str) -> str:
        return ", ".join(tensor_type.removeprefix("tensor<").split("x")[:-1])

    iterators = ", ".join(['"parallel"'] * 5 + ['"reduction"'] * 3)
    text = f"""
func.func @convolution(%x: {x}, %w: {w}) -> {y} {{
  %zero = arith.constant 0.0 : f16
  %padded = tensor.pad %x low[{margins}] high[{margins}] {{
  ^bb0(%a: index, %b: index, %c: index, %d: index):
    tensor.yield %zero : f16
  }} : {x} to {padded}
  %image = tensor.expand_shape %padded {joined} output_shape [{shape(image)}]
      : {padded} into {image}
  %weights = tensor.expand_shape %w [[0, 1], [2], [3], [4]]
      output_shape [{shape(weights)}] : {w} into {weights}
  %zeros = arith.constant dense<0.0> : {sums}
  %sums = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}
      ins(%image, %weights : {image}, {weights}) outs(%zeros : {sums}) {{
  ^bb0(%pixel: f16, %weight: f16, %sum: f32):
    %left = arith.extf %pixel : f16 to f32
    %right = arith.extf %weight : f16 to f32
    %term = arith.mulf %left, %right : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  }} -> {sums}
  %rounded = arith.truncf %sums : {sums} to {rounded}
  %y = tensor.collapse_shape %rounded {joined} : {rounded} into {y}
  return %y : {y}
}}
"""
    return Source(text, hints_after="linalg.generic {")
