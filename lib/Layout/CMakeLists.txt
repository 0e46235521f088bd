add_tile_library(TileLayout
  Fragments.cpp
  SharedLayout.cpp
  Shuffle.cpp
  ThreadLayout.cpp)
