add_tile_library(TileTensorsToMemRefs
  Bufferize.cpp
  DeviceScalars.cpp
  PrepareModule.cpp
  LINK TileAnalysis)
