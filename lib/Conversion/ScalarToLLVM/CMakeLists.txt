add_tile_library(TileScalarToLLVM
  Arithmetic.cpp
  ScalarToLLVM.cpp
  LINK TileRuntimeABI)
