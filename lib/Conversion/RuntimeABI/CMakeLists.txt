add_tile_library(TileRuntimeABI
  RuntimeABI.cpp
  LINK TileIR)
