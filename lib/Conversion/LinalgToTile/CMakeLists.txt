add_tile_library(TileLinalgToTile
  EmitGemm.cpp
  EmitLoops.cpp
  GemmChoice.cpp
  GemmLoops.cpp
  Host.cpp
  Launches.cpp
  LinalgToTile.cpp
  Overlap.cpp
  Repack.cpp
  TileEmitter.cpp
  TileShapes.cpp
  Windows.cpp
  LINK TileGraph TileTransforms)
