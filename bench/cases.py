"""The suites: which problems are timed, and with which of our kernels."""

import itertools
import math
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from bench import sources
from bench.sources import Source

ROOT = sources.ROOT
SUITES = [
    "gemm",
    "serving",
    "random",
    "cliffs",
    "fp8",
    "attention",
    "flash",
    "fused",
    "memory",
    "conv",
    "examples",
    "layers",
    "models",
    "pretrained",
]

Shape = tuple[int, int, int]
LARGE: list[Shape] = [
    (4096, 4096, 4096),
    (8192, 8192, 8192),
    (4096, 14336, 4096),
    (4096, 4096, 14336),
    (8192, 8192, 512),
]
MEDIUM: list[Shape] = [(1024, 1024, 1024), (2048, 2048, 2048), (3072, 3072, 3072)]
RAGGED: list[Shape] = [(4000, 4104, 4072)]
SKINNY: list[Shape] = [(128, 8192, 8192), (16, 14336, 4096), (512, 512, 16384)]
# N and K of a projection in Llama 3 8B (two) and Qwen2 7B.
SERVED = [(6144, 4096), (4096, 14336), (37888, 3584)]
TOKENS = [1, 8, 48, 96, 200, 512, 777, 2048, 8192]
ODD: list[Shape] = [(4095, 4097, 4099), (2048, 2048, 2044), (4096, 50257, 768)]
# In the order of `networks.ATTENTION`.
OTHER_ATTENTION = ["sdpa", "window", "cross", "padded", "decode", "longdecode"]

# A kernel is a source before it is prepared, and a library's name afterwards.
Kernel = TypeVar("Kernel", Source | Path, str)


@dataclass(frozen=True)
class Case(Generic[Kernel]):
    suite: str
    name: str
    # The function that makes the data, and its arguments. See `measure.MAKERS`.
    problem: str
    parameters: dict[str, int]
    kernels: dict[str, Kernel]


SourceCase = Case[Source | Path]


@dataclass(frozen=True)
class Selection:
    suites: list[str]
    case: re.Pattern[str]
    kernel: re.Pattern[str]

    def of_cases(self, cases: Iterable[Case[Kernel]]) -> list[Case[Kernel]]:
        chosen = []
        for case in cases:
            kernels = {
                label: kernel
                for label, kernel in case.kernels.items()
                if self.kernel.search(label)
            }
            in_suite = case.suite in (self.suites or SUITES)
            if kernels and in_suite and self.case.search(case.name):
                chosen.append(replace(case, kernels=kernels))
        if not chosen:
            raise ValueError("no case is selected")
        return chosen


def draw_size(generator: random.Random, low: int, high: int) -> int:
    """A multiple of 8, spread evenly on a logarithmic scale."""
    return 8 * round(math.exp(generator.uniform(math.log(low), math.log(high))) / 8)


def static_and_dynamic(suite: str, m: int, n: int, k: int) -> SourceCase:
    kernels: dict[str, Source | Path] = {
        "static": sources.linalg_matmul(m, n, k, True, "bf16"),
        "dynamic": sources.linalg_matmul("?", "?", "?", True, "bf16"),
    }
    parameters = {"m": m, "n": n, "k": k, "is_nk": True}
    return Case(suite, f"{m}x{n}x{k}", "gemm", parameters, kernels)


def random_cases(seed: int) -> Iterator[SourceCase]:
    generator = random.Random(seed)
    for _ in range(14):
        m, n, k = (draw_size(generator, low, 12288) for low in (64, 256, 256))
        yield static_and_dynamic("random", m, n, k)


def serving_cases(weights: list[tuple[int, int]]) -> Iterator[SourceCase]:
    for (n, k), m in itertools.product(weights, TOKENS):
        source = sources.linalg_matmul("?", n, k, True, "bf16")
        parameters = {"m": m, "n": n, "k": k}
        name = f"{m}x{n}x{k}"
        yield SourceCase("serving", name, "cold_gemm", parameters, {"linalg": source})


def cliff_cases() -> Iterator[SourceCase]:
    for m, n, k in ODD:
        yield static_and_dynamic("cliffs", m, n, k)
    singles = [(2048, 2048, 2048), (1000, 1400, 3000), (64, 4096, 4096)]
    for (m, n, k), layout in itertools.product(singles, ("nk", "kn")):
        is_nk = layout == "nk"
        kernels: dict[str, Source | Path] = {
            label: sources.linalg_matmul(m, n, k, is_nk, "f32", hints)
            for label, hints in (("f32", ""), ("tf32x3", "tile.tf32x3"))
        }
        parameters = {"m": m, "n": n, "k": k, "is_nk": is_nk}
        yield Case("cliffs", f"f32-{m}x{n}x{k}-{layout}", "sgemm", parameters, kernels)


def conv_cases() -> Iterator[SourceCase]:
    names = ("batch", "side", "channels", "filters", "taps", "stride", "groups")
    layers = {
        "3x3": (32, 56, 256, 256, 3, 1, 1),
        "stem": (64, 224, 3, 64, 7, 2, 1),
        "narrow_3x3": (64, 28, 128, 128, 3, 1, 1),
        "1x1": (64, 56, 64, 256, 1, 1, 1),
        "depthwise": (64, 56, 144, 144, 3, 1, 144),
        "grouped": (64, 28, 256, 256, 3, 1, 32),
    }
    for (name, sizes), layout in itertools.product(layers.items(), ("nhwc", "nchw")):
        is_nchw = layout == "nchw"
        parameters = dict(zip(names, sizes, strict=True), is_nchw=is_nchw)
        source = sources.convolution(*sizes, is_nchw)
        yield SourceCase(
            "conv", f"{name}-{layout}", "convolution", parameters, {"linalg": source}
        )


def gemm_cases(shapes: list[Shape]) -> Iterator[SourceCase]:
    for layout in ("nk", "kn"):
        for m, n, k in shapes:
            is_nk = layout == "nk"
            path = "examples/matmul.mlir" if is_nk else "bench/kernels/matmul_kn.mlir"
            kernels: dict[str, Source | Path] = {
                "linalg": sources.linalg_matmul(m, n, k, is_nk, "bf16"),
                "tile": sources.read(path),
            }
            if is_nk:
                kernels["unspecialized"] = sources.read(path).changed(
                    {"tile.warp_specialize": "false"}
                )
            parameters = {"m": m, "n": n, "k": k, "is_nk": is_nk}
            yield Case("gemm", f"{m}x{n}x{k}-{layout}", "gemm", parameters, kernels)


def fp8_cases(shapes: list[Shape]) -> Iterator[SourceCase]:
    for mode in ("fast", "accurate"):
        for m, n, k in shapes:
            fast = mode == "fast"
            hints = "tile.fast_accumulate" if fast else ""
            source = sources.linalg_matmul(m, n, k, True, "f8E4M3FN", hints)
            parameters = {"m": m, "n": n, "k": k, "fast": fast}
            name = f"{m}x{n}x{k}-{mode}"
            yield SourceCase("fp8", name, "fp8_gemm", parameters, {"linalg": source})


def attention_cases() -> Iterator[SourceCase]:
    for size in (128, 64):
        for causal in (False, True):
            for length in (1024, 4096, 16384):
                kernels: dict[str, Source | Path] = {
                    "example": sources.attention(size, causal)
                }
                if size == 128 and causal:
                    kernels["plain"] = sources.read("test/Kernels/attention.mlir")
                name = f"d{size}-{'causal' if causal else 'full'}-{length}"
                parameters = {"size": size, "length": length, "causal": causal}
                yield Case("attention", name, "attention", parameters, kernels)


def flash_case(name: str, source: Source, **parameters: int) -> SourceCase:
    problem = name.split("-")[0]
    return SourceCase("flash", name, problem, parameters, {"example": source})


MASKS = {"full": 0, "causal": 1}


def forward_cases() -> Iterator[SourceCase]:
    """The tiles are those that the example names for each size."""
    tall = {"queries": 256, "keys": 64, "tile.threads": 512}
    kinds: list[tuple[str, int, int, dict[str, object]]] = [
        ("d64", 64, 64, {**tall}),
        ("d72", 72, 72, {}),
        ("d128", 128, 128, {}),
        ("d192", 192, 128, {"keys": 96}),
        ("d256", 256, 256, {"keys": 64}),
        ("fp8", 128, 128, {"input": "f8E4M3FN"}),
        ("fp8_fast", 128, 128, {"input": "f8E4M3FN", "fast": 1, "queries": 192}),
        ("packed", 128, 128, {"packed": 1}),
    ]
    for (kind, size, value_size, settings), mask in itertools.product(kinds, MASKS):
        shape = {"size": size, "value_size": value_size, "causal": MASKS[mask]}
        yield flash_case(
            f"forward-{kind}-{mask}",
            sources.example("attention_forward", **shape).changed(settings),
            **shape,
            heads=max(2048 // size, 16),
            is_fp8="input" in settings,
            packed=kind == "packed",
        )


def backward_cases() -> Iterator[SourceCase]:
    tiles = {64: {"walked": 128}, 128: {}, 256: {"kept": 64}}
    for size, mask in itertools.product(tiles, MASKS):
        shape = {"size": size, "causal": MASKS[mask]}
        source = sources.example("attention_backward", **shape, **tiles[size])
        name = f"backward-d{size}-{mask}"
        case = flash_case(name, source, **shape, heads=max(2048 // size, 16))
        case.kernels["deterministic"] = source.changed({"deterministic": 1})
        yield case


def decode_cases() -> Iterator[SourceCase]:
    for batch, length in ((64, 4096), (1, 32768)):
        shape = {"batch": batch, "length": length}
        for page in (64, 16, 1):
            source = sources.example("decode", page=page)
            name = f"decode-{batch}x{length}-p{page}"
            yield flash_case(name, source, **shape, page=page)
        source = sources.example("mla_decode")
        yield flash_case(f"mla_decode-{batch}x{length}", source, **shape)
    shape, source = {"batch": 64, "length": 4096, "page": 16}, sources.example("decode")
    yield flash_case("decode-mixed", source, **shape, is_mixed=True)
    source = source.changed({"stored": "f8E4M3FN"})
    yield flash_case("decode-fp8", source, **shape, is_fp8=True)


def single_cases() -> Iterator[SourceCase]:
    def case(suite: str, name: str, source: Source, **parameters: int) -> SourceCase:
        label = "linalg" if source.is_linalg else "example"
        return SourceCase(suite, name, name.split("-")[0], parameters, {label: source})

    mlp = {"m": 4096, "n": 14336, "k": 4096}
    yield case("fused", "swiglu", sources.example("swiglu"), **mlp)
    yield case(
        "fused",
        "gelu",
        sources.example("matmul_gelu", residual=0),
        **mlp,
        residual=False,
    )
    yield case(
        "fused", "gelu-residual", sources.example("matmul_gelu"), **mlp, residual=True
    )
    for name in ("copy", "softmax", "rmsnorm"):
        yield case("memory", name, sources.example(name))
    transpose = case("memory", "transpose", sources.example("transpose"))
    transpose.kernels["linalg"] = sources.linalg_transpose(32768, 4096)
    yield transpose
    yield case(
        "conv",
        "conv_nchwc",
        replace(
            sources.read("test/Kernels/linalg_conv2d_nchwc.mlir"),
            hints_after="linalg.generic {",
        ),
    )
    for name in ("paged_attention", "block_scaled_matmul", "grouped_matmul"):
        yield case("examples", name, sources.example(name))


def layer_cases() -> Iterator[SourceCase]:
    def case(name: str, source: Source, **parameters: int) -> SourceCase:
        problem = name.split("-")[0]
        return SourceCase("layers", name, problem, parameters, {"example": source})

    for name in ("moe_up", "moe_down", "moe_route", "prefix_sum", "mamba2"):
        yield case(name, sources.example(name))
    for entry in ("forward", "backward"):
        for width, rows, bands in ((768, 4, 1320), (4096, 1, 264), (5120, 1, 264)):
            source = replace(
                sources.example("layer_norm", width=width, rows=rows, bands=bands),
                entry=entry,
            )
            yield case(f"norm_{entry}-{width}", source, width=width)
    for width in (128256, 50257):
        yield case(
            f"cross_entropy-{width}",
            sources.example("cross_entropy", parts=8 if width > 1 << 16 else 3),
            width=width,
        )
    for name, flag in (("halves", 0), ("interleaved", 1)):
        yield case(
            f"rope-{name}", sources.example("rope", interleaved=flag), interleaved=flag
        )
    for n, k, settings in (
        (14336, 4096, {}),
        (4096, 14336, {"parts": "7", "tile.stages": "4"}),
    ):
        source = sources.example("int4_matmul").changed(settings)
        yield case(f"int4_matmul-16x{n}x{k}", source, n=n, k=k)


def model_cases() -> Iterator[SourceCase]:
    def case(name: str, problem: str, source: Source, **parameters: int) -> SourceCase:
        suite = "pretrained" if name.startswith("hub_") else "models"
        return SourceCase(suite, name, problem, parameters, {"linalg": source})

    for path in sorted((ROOT / "bench" / "models").glob("*.mlir")):
        front_end, model = path.stem.split("_")
        source = sources.read(f"bench/models/{path.name}")
        layout = {"is_jax": front_end == "jax"} if model in ("mlp", "llama") else {}
        if model == "llamadyn":
            for tokens in (128, 1000, 8192):
                name = f"{path.stem}-{tokens}"
                yield case(name, "llama", source, is_jax=False, tokens=tokens)
        elif model == "sentence":
            yield case(path.stem, "bert", source, batch=1)
        elif model in OTHER_ATTENTION:
            number = OTHER_ATTENTION.index(model)
            yield case(path.stem, "other_attention", source, number=number)
        else:
            yield case(path.stem, model, source, **layout)
    for rows, columns in ((1 << 26, 0), (16384, 4096), (1 << 20, 64)):
        name = f"sum-{rows}x{columns}" if columns else f"sum-{rows}"
        source = sources.column_sums(rows, columns)
        yield case(name, "sums", source, rows=rows, columns=columns)
    for rows, columns in ((4096, 32000), (4096, 50257), (1024, 128256)):
        source = sources.row_softmax(rows, columns)
        name = f"softmax-{rows}x{columns}"
        yield case(name, "long_softmax", source, rows=rows, columns=columns)
    m, n, k = SKINNY[-1]
    source = sources.linalg_matmul(m, n, k, True, "bf16")
    yield case(f"awaited-{m}x{n}x{k}", "awaited_gemm", source, m=m, n=n, k=k)


def all_cases(shapes: list[Shape], seed: int = 0) -> list[SourceCase]:
    return [
        *gemm_cases(shapes or LARGE + MEDIUM + RAGGED + SKINNY),
        *serving_cases([(n, k) for _, n, k in shapes] or SERVED),
        *random_cases(seed),
        *cliff_cases(),
        *fp8_cases(shapes or LARGE),
        *conv_cases(),
        *attention_cases(),
        *forward_cases(),
        *backward_cases(),
        *decode_cases(),
        *single_cases(),
        *layer_cases(),
        *model_cases(),
    ]
