"""Runs the tests that are written as files with RUN lines."""

import importlib.util
import os
import platform
import shutil
import sys

import lit.formats

config.name = "Tile"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "Kernels"]
config.test_source_root = os.path.join(config.tile_source_dir, "test")
config.test_exec_root = os.path.join(config.tile_build_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.tile_build_dir, "bin"),
        config.llvm_tools_dir,
        os.environ["PATH"],
    ]
)
config.substitutions += [
    ("%kernels", os.path.join(config.test_source_root, "Kernels")),
    ("%examples", os.path.join(config.tile_source_dir, "examples")),
    ("%libdir", os.path.join(config.tile_build_dir, "lib")),
]

# %check compares a program with the reference. `--param device=cuda` runs it on
# a GPU, and `--param pack=FOLDER` also saves the run for tile-replay.
device = "--device=" + lit_config.params.get("device", "sim")
pack = lit_config.params.get("pack")
seeds = lit_config.params.get("seeds", 1)
check = f"tile-pack --pack={pack} --name=%s" if pack else "tile-run --check"
expand = os.path.join(config.test_source_root, "Tools", "expand")
config.substitutions += [
    ("%check", f"{check} {device}"),
    ("%corrupt", f"tile-corrupt {device} --seeds={seeds}"),
    ("%fuzz", f"tile-fuzz {device}" + (f" --pack={pack}" if pack else "")),
    ("%expand", f"sh {expand}"),
    ("%numbers", "od -v -An -j128 -w4096"),
    ("%optimize", "tile-opt --canonicalize --cse --loop-invariant-code-motion"),
]

# %after_form_rings runs every phase up to that one, and %passes names them all.
# %essence shortens the IR that they print.
phases = [
    "form_kernels",
    "expand_gemms",
    "infer_layouts",
    "form_rings",
    "plan_copies",
    "specialize_warps",
    "run_ahead",
    "schedule_loops",
    "place_waits",
    "allocate_shared",
    "insert_sync",
    "map_grid",
    "lower_rings",
    "distribute",
    "outline_kernels",
]
flags = ["--tile-" + phase.replace("_", "-") for phase in phases]
config.substitutions += [
    (f"%after_{phase}", " ".join(["tile-opt", *flags[: last + 1]]))
    for last, phase in enumerate(phases)
]
essence = os.path.join(config.test_source_root, "Tools", "essence.awk")
config.substitutions += [
    ("%passes", " ".join(flags)),
    ("%essence", f"awk -f {essence}"),
]

if shutil.which("ptxas"):
    config.available_features.add("ptxas")
if (platform.machine(), platform.system()) == ("x86_64", "Linux"):
    config.available_features.add("x86_64-linux")

# %no_toolkit hides ptxas and libdevice. %mock runs a command on the mock CUDA
# driver, and %cuda holds the flags that build a C program against it.
tools = os.path.join(config.tile_build_dir, "bin")
mock = os.path.join(config.test_exec_root, "mock")
config.substitutions += [
    ("%no_toolkit", f'env PATH="{tools}:{config.llvm_tools_dir}" CUDA_HOME=/absent'),
    ("%mock", f'env LD_LIBRARY_PATH="{mock}"'),
    ("%cuda", f'-isystem "{config.cuda_include_dir}" "{mock}/libcuda.so"'),
    ("%cc", config.c_compiler),
    ("%cxx", config.cxx_compiler),
    ("%cmake", config.cmake),
    ("%cpack", config.cpack),
    ("%include_cuda", config.cuda_include_dir),
    ("%llvm_tools", config.llvm_tools_dir),
    ("%mlir_dir", config.mlir_dir),
    ("%build", config.tile_build_dir),
    ("%source", config.tile_source_dir),
]
if os.path.isdir(config.cuda_include_dir):
    config.available_features.add("mock-driver")

# %tvm_python can import tvm_ffi, if the headers came from its Python package.
packages = os.path.dirname(os.path.dirname(config.tvm_ffi_include_dir))
config.substitutions.insert(
    0, ("%tvm_python", f'env PYTHONPATH="{packages}" "{sys.executable}" -B')
)
if os.path.isfile(os.path.join(packages, "tvm_ffi", "__init__.py")):
    config.available_features.add("tvm-ffi")
config.available_features.update(filter(importlib.util.find_spec, ["numpy", "triton"]))
if importlib.util.find_spec("selenium") and all(
    map(shutil.which, ["chromedriver", "chromium-headless-shell"])
):
    config.available_features.add("browser")
config.substitutions.append(("%python", f'"{sys.executable}" -B'))
