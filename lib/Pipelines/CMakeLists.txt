add_tile_library(TilePipelines
  Pipelines.cpp
  Registration.cpp
  LINK TileIR TileLinalgToTile TileKernelsToNVVM TileDeviceCodegen TileToRuntime
    TileTensorsToMemRefs TileToNVGPU)
