add_tile_library(TileTarget
  GpuTarget.cpp)
