add_tile_library(TilePipelines
  Registration.cpp
  LINK TileIR)
