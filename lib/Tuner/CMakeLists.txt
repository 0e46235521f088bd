add_tile_library(TileTuner
  Builder.cpp
  Changes.cpp
  Search.cpp
  Tilings.cpp
  Tune.cpp
  LINK TileLinalgToTile TileChecker TileTiming)
