add_tile_library(TileLinalgToTile
  EmitGemm.cpp
  EmitLoops.cpp
  Host.cpp
  Launches.cpp
  LinalgToTile.cpp
  Overlap.cpp
  TileEmitter.cpp
  TileShapes.cpp
  Windows.cpp
  LINK TileGraph TileTransforms)
