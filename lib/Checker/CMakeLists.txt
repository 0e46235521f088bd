add_tile_library(TileChecker
  Check.cpp
  Results.cpp
  Run.cpp
  LINK TileReference TileHarness TileDriver)
