add_tile_library(TileAnalysis
  Accesses.cpp
  Buffers.cpp
  Footprint.cpp
  IndexFacts.cpp
  Slice.cpp
  Storage.cpp
  Window.cpp
  LINK TileIR)
