add_tile_library(TileLinalgToTile
  CostModel.cpp
  EmitGemm.cpp
  EmitLoops.cpp
  Host.cpp
  Launches.cpp
  LinalgToTile.cpp
  Overlap.cpp
  TileEmitter.cpp
  TileShapes.cpp
  TilingSearch.cpp
  Windows.cpp
  LINK TileGraph TileTransforms)
