add_tile_library(TileAnalysis
  Budget.cpp
  Buffers.cpp
  CopyPlan.cpp
  GemmPlan.cpp
  IndexFacts.cpp
  TensorMapPlan.cpp
  Window.cpp
  LINK TileIR)
