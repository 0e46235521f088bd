"""The text of each kernel, and the values of its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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


def truncate(shape: str, element: str, result: str) -> str:
    """The ops that turn the temporary %T into `result`, and end the function."""
    dims = ", ".join(f"d{dim}" for dim in range(shape.count("x") + 1))
    identity = f"affine_map<({dims}) -> ({dims})>"
    iterators = ", ".join('"parallel"' for _ in shape.split("x"))
    return f"""
  linalg.generic {{indexing_maps = [{identity}, {identity}],
                  iterator_types = [{iterators}]}}
      ins(%T : memref<{shape}xf32>) outs({result} : memref<{shape}x{element}>) {{
  ^bb0(%wide: f32, %old: {element}):
    %narrow = arith.truncf %wide : f32 to {element}
    linalg.yield %narrow : {element}
  }}
  memref.dealloc %T : memref<{shape}xf32>
  return
}}
"""


def linalg_matmul(
    m: int, n: int, k: int, is_nk: bool, element: str, hints: str = ""
) -> Source:
    a = f"memref<{m}x{k}x{element}>"
    b = f"memref<{n}x{k}x{element}>" if is_nk else f"memref<{k}x{n}x{element}>"
    text = f"""
func.func @matmul(%A: {a}, %B: {b}, %C: memref<{m}x{n}xbf16>) {{
  %zero = arith.constant 0.0 : f32
  %T = memref.alloc() : memref<{m}x{n}xf32>
  linalg.fill ins(%zero : f32) outs(%T : memref<{m}x{n}xf32>)
  linalg.matmul indexing_maps = [
      affine_map<(m, n, k) -> (m, k)>,
      affine_map<(m, n, k) -> ({"n, k" if is_nk else "k, n"})>,
      affine_map<(m, n, k) -> (m, n)>] {{{hints}}}
      ins(%A, %B : {a}, {b}) outs(%T : memref<{m}x{n}xf32>)"""
    return Source(text + truncate(f"{m}x{n}", "bf16", "%C"), hints_after="(m, n)>] {")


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


def conv_nhwc() -> Source:
    image, padded = "memref<32x56x56x256xf16>", "memref<32x58x58x256xf16>"
    inner = "memref<32x56x56x256xf16, strided<[861184, 14848, 256, 1], offset: 15104>>"
    weights, sums = "memref<256x3x3x256xf16>", "memref<32x56x56x256xf32>"
    text = f"""
func.func @conv(%X: {image}, %W: {weights}, %Y: {image}) {{
  %pad = arith.constant 0.0 : f16
  %P = memref.alloc() : {padded}
  linalg.fill ins(%pad : f16) outs(%P : {padded})
  %inner = memref.subview %P[0, 1, 1, 0] [32, 56, 56, 256] [1, 1, 1, 1]
      : {padded} to {inner}
  memref.copy %X, %inner : {image} to {inner}
  %zero = arith.constant 0.0 : f32
  %T = memref.alloc() : {sums}
  linalg.fill ins(%zero : f32) outs(%T : {sums})
  linalg.conv_2d_nhwc_fhwc {{}} ins(%P, %W : {padded}, {weights}) outs(%T : {sums})
  memref.dealloc %P : {padded}"""
    return Source(text + truncate("32x56x56x256", "f16", "%Y"), hints_after="_fhwc {")
