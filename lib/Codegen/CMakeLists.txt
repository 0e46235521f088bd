add_tile_library(TileBackend
  Backend.cpp
  LINK TileSupport)

add_subdirectory(Device)
add_subdirectory(Host)
