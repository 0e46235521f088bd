add_tile_library(TileRun
  Run.cpp
  LINK TileReference TileRunner TileTarget)
