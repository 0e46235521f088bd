"""Runs the tests that are written as files with RUN lines."""

import os
import shutil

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
check = f"tile-pack --pack={pack} --name=%s" if pack else "tile-run --check"
expand = os.path.join(config.test_source_root, "Tools", "expand")
config.substitutions += [
    ("%check", f"{check} {device}"),
    ("%fuzz", f"tile-fuzz {device}" + (f" --pack={pack}" if pack else "")),
    ("%expand", f"sh {expand}"),
    ("%optimize", "tile-opt --canonicalize --cse --loop-invariant-code-motion"),
]

if shutil.which("ptxas"):
    config.available_features.add("ptxas")
