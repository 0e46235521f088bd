# The tools that have no LLVM use this too.
add_library(TileFiles STATIC Files.cpp)
tile_configure_target(TileFiles)

add_tile_library(TileSupport
  Codegen.cpp
  System.cpp
  Tool.cpp
  LINK TileFiles)
