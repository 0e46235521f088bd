# The standalone tools use this too, so each tool says which LLVM it links.
add_library(TileFiles STATIC Files.cpp)
tile_configure_target(TileFiles)
target_include_directories(TileFiles SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

add_tile_library(TileSupport
  System.cpp
  LINK TileFiles)
