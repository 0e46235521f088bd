add_tile_library(TileTensorsToMemRefs
  Bufferize.cpp
  DeviceScalars.cpp
  ExpandScans.cpp
  PrepareModule.cpp
  TorchOps.cpp
  LINK TileAnalysis)
