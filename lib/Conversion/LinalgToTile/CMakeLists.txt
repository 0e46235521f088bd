add_tile_library(TileLinalgToTile
  Contraction.cpp
  CostModel.cpp
  EmitGemm.cpp
  EmitLoops.cpp
  Fusion.cpp
  Im2col.cpp
  LinalgToTile.cpp
  LoopNest.cpp
  TileEmitter.cpp
  TilingSearch.cpp
  LINK TileAnalysis)
