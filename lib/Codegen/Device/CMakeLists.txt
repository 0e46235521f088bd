add_tile_library(TileDeviceCodegen
  EmbedKernels.cpp
  EmitPtx.cpp
  GuardMinima.cpp
  JoinPtx.cpp
  LineTables.cpp
  Ptxas.cpp
  Toolkit.cpp
  Workarounds.cpp
  LINK TileBackend TileRuntimeABI)
