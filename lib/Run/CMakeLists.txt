add_tile_library(TileRun
  Check.cpp
  Results.cpp
  Run.cpp
  LINK TileReference TileRunner TileTarget)
