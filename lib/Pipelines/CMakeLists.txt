add_tile_library(TilePipelines
  Pipelines.cpp
  Registration.cpp
  LINK TileIR TileLinalgToTile TileKernelsToNVVM TileNVVMToPTX TileToRuntime
    TileTensorsToMemRefs TileToNVGPU)
