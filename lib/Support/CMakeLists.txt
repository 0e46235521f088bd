add_tile_library(TileSupport
  Codegen.cpp
  System.cpp
  Tool.cpp)
