add_tile_library(TileLayout
  SharedLayout.cpp
  ThreadLayout.cpp)
