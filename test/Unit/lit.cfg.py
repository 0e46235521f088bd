"""Runs the GoogleTest programs."""

import lit.formats

config.name = "Tile-Unit"
config.test_format = lit.formats.GoogleTest(".", "Tests")
config.test_source_root = config.test_exec_root
