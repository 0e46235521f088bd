add_tile_library(TileKernelsToNVVM
  LowerKernels.cpp
  LINK TileScalarToLLVM)
