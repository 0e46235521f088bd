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

if shutil.which("ptxas"):
    config.available_features.add("ptxas")
