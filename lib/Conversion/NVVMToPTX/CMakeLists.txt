add_tile_library(TileNVVMToPTX
  EmbedKernels.cpp
  EmitPtx.cpp
  JoinPtx.cpp
  LineTables.cpp
  Ptxas.cpp
  Toolkit.cpp
  LINK TileRuntimeABI TileSupport)
