"""The text of each kernel, and where in it the tile sizes stand."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Source:
    text: str
    # Pieces of the text, and their replacements, which may name sizes in braces.
    rules: Mapping[str, str] = field(default_factory=dict)
    sizes: Mapping[str, str] = field(default_factory=dict)
    # `stages`, and attributes of the first launch.
    schedule: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_linalg(self) -> bool:
        return "tile.launch" not in self.text

    def changed(self, settings: Mapping[str, str]) -> "Source":
        sizes, schedule = dict(self.sizes), dict(self.schedule)
        for name, value in settings.items():
            (sizes if name in sizes else schedule)[name] = value
        return replace(self, sizes=sizes, schedule=schedule)

    def sized_text(self) -> str:
        if not self.rules:
            return self.text
        # One pass, so that no rule sees what another wrote.
        pieces = sorted(self.rules, key=len, reverse=True)
        return re.sub(
            "|".join(map(re.escape, pieces)),
            lambda found: self.rules[found[0]].format(**self.sizes),
            self.text,
        )


def read(path: str, rules: Mapping[str, str] | None = None, **sizes: int) -> Source:
    text = (ROOT / path).read_text(encoding="utf-8")
    for piece in rules or {}:
        if piece not in text:
            raise ValueError(f"{path} no longer holds '{piece}'")
    return Source(text, rules or {}, {name: str(size) for name, size in sizes.items()})


MATMUL_RULES = {
    "<128x64x": "<{m}x{k}x",
    "<256x64x": "<{n}x{k}x",
    "<128x256x": "<{m}x{n}x",
    "step (128, 256)": "step ({m}, {n})",
    "step 64": "step {k}",
}


def matmul(is_nk: bool) -> Source:
    kn_rules = {
        "<256x64x": "<{k}x{n}x",
        "%B[%n, %k]": "%B[%k, %n]",
        "dim %B, %c0": "dim %B, %c1",
        " {transpose_b}": "",
    }
    rules = MATMUL_RULES | ({} if is_nk else kn_rules)
    return read("test/Kernels/matmul.mlir", rules, m=128, n=256, k=64)


CAUSAL_WEIGHTS = """%all = math.exp2 %e fastmath<afn> : !s
      %gap = arith.subi %m, %n : index
      %edge = arith.cmpi slt, %gap, %bn : index
      %p = scf.if %edge -> !s {{
        %g32 = arith.index_cast %gap : index to i32
        %gs = tensor.splat %g32 : !i
        %key = tile.iota dim 0 : !i
        %qi = tile.iota dim 1 : !i
        %lim = arith.addi %qi, %gs : !i
        %ok = arith.cmpi sle, %key, %lim : !i
        %x = arith.select %ok, %all, %zs : !b, !s
        scf.yield %x : !s
      }} else {{
        scf.yield %all : !s
      }}"""


def attention_backward(causal: bool) -> Source:
    rules = {
        "%m = 0 to": "%m = %n to",
        "%p = math.exp2 %e fastmath<afn> : !s": CAUSAL_WEIGHTS,
    }
    return read("bench/kernels/attention_backward.mlir", rules if causal else {})


def matmul_gelu(residual: bool) -> Source:
    rules = MATMUL_RULES | {"<256x": "<{n}x"}
    if not residual:
        rules |= {
            "%residual16 = ": "// ",
            "%residual = ": "// ",
            "%total = ": "// ",
            "truncf %total": "truncf %gelu",
        }
    return read("examples/matmul_gelu.mlir", rules, m=128, n=256, k=64)


def swiglu() -> Source:
    rules = {
        "!x = !tile.shared<128x64x": "!x = !tile.shared<{m}x{k}x",
        "!weights = !tile.shared<128x64x": "!weights = !tile.shared<{n}x{k}x",
        "<128x128x": "<{m}x{n}x",
        "step (128, 128)": "step ({m}, {n})",
        "step 64": "step {k}",
    }
    return read("examples/swiglu.mlir", rules, m=128, n=128, k=64)


def attention(size: int, causal: bool) -> Source:
    """`m` counts the queries of a block, and `n` the keys of a trip."""
    rules = {
        "memref<?x?x128x": f"memref<?x?x{size}x",
        "!queries = !tile.shared<128x128x": f"!queries = !tile.shared<{{m}}x{size}x",
        "!keys = !tile.shared<128x128x": f"!keys = !tile.shared<{{n}}x{size}x",
        "!acc = tensor<128x128x": f"!acc = tensor<{{m}}x{size}x",
        "!out = tensor<128x128x": f"!out = tensor<{{m}}x{size}x",
        "tensor<128x128x": "tensor<{m}x{n}x",
        "tensor<128xf32>": "tensor<{m}xf32>",
        "%block = arith.constant 128": "%block = arith.constant {n}",
        "step 128": "step {n}",
    }
    rules["step (1, 128)"] = "step (1, {m})"
    if causal:
        rules["%rows = arith.constant 128"] = "%rows = arith.constant {m}"
    path = f"examples/{'causal_' if causal else ''}attention.mlir"
    if size == 64:
        return read(path, rules, m=256, n=64).changed({"threads": "512"})
    return read(path, rules, m=128, n=128)


def copy() -> Source:
    rules = {"<8x256x": "<{m}x{n}x", "step (8, 256)": "step ({m}, {n})"}
    return read("examples/copy.mlir", rules, m=8, n=256)


def transpose() -> Source:
    rules = {
        "<64x128x": "<{m}x{n}x",
        "<128x64x": "<{n}x{m}x",
        "step (64, 128)": "step ({m}, {n})",
    }
    return read("examples/transpose.mlir", rules, m=64, n=128)


def row_kernel(name: str) -> Source:
    rules = {"tensor<1x": "tensor<{m}x", "step (1)": "step ({m})"}
    return read(f"examples/{name}.mlir", rules, m=1)


def int4_matmul() -> Source:
    rules = {
        "<64x": "<{n}x",
        "tensor<16x64x": "tensor<16x{n}x",
        "step (64, 16)": "step ({n}, 16)",
    }
    return read("examples/int4_matmul.mlir", rules, n=64)


@dataclass(frozen=True)
class LinalgSource(Source):
    """The cost model tiles it, unless a variant gives `sizes` or `splits`."""

    sizes: Mapping[str, str] = field(
        default_factory=lambda: {"sizes": "", "splits": ""}
    )
    # The text just before the main op's attributes, and those that it always has.
    anchor: str = ""
    attributes: tuple[str, ...] = ()

    def sized_text(self) -> str:
        given = [f"tile.{name} = {size}" for name, size in self.sizes.items() if size]
        listed = ", ".join([*self.attributes, *given])
        separator = ", " if listed and not self.anchor.endswith(" {") else ""
        return self.text.replace(self.anchor, self.anchor + separator + listed, 1)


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
    m: int, n: int, k: int, is_nk: bool, element: str, fast: bool = False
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
      affine_map<(m, n, k) -> (m, n)>] {{}}
      ins(%A, %B : {a}, {b}) outs(%T : memref<{m}x{n}xf32>)"""
    return LinalgSource(
        text + truncate(f"{m}x{n}", "bf16", "%C"),
        anchor="(m, n)>] {",
        attributes=("tile.fast_accumulate",) if fast else (),
    )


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
    return LinalgSource(text + truncate("32x56x56x256", "f16", "%Y"), anchor="fhwc {")


def conv_nchwc() -> Source:
    text = read("test/Kernels/linalg_conv2d_nchwc.mlir").text
    return LinalgSource(text, anchor='"reduction"]')
