add_tile_library(TilePipelines
  Pipelines.cpp
  Registration.cpp
  LINK TileIR TileKernelsToNVVM TileNVVMToPTX TileToRuntime)
