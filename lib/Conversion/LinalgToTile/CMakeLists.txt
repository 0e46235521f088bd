add_tile_library(TileLinalgToTile
  EmitChain.cpp
  EmitGemm.cpp
  EmitLoops.cpp
  Explain.cpp
  GemmChoice.cpp
  GemmLoops.cpp
  Host.cpp
  KeyRanges.cpp
  Launches.cpp
  LinalgToTile.cpp
  Overlap.cpp
  Reductions.cpp
  Repack.cpp
  TileEmitter.cpp
  TileShapes.cpp
  Windows.cpp
  LINK TileGraph TileTransforms)
