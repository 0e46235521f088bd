add_tile_library(TileKernelsToNVVM
  LowerKernels.cpp
  PrepareKernels.cpp
  LINK TileScalarToLLVM)
