add_tile_library(TileRun
  Results.cpp
  Run.cpp
  LINK TileReference TileRunner TileTarget)
