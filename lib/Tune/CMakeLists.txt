add_tile_library(TileTune
  Builder.cpp
  Changes.cpp
  Search.cpp
  Tilings.cpp
  Tune.cpp
  LINK TileLinalgToTile TileRun TileTiming)
