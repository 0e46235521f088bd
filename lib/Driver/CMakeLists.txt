add_tile_library(TileDriver
  CompileFile.cpp
  Program.cpp
  Tool.cpp
  LINK TileHostCodegen TilePipelines TileReport)
