add_tile_library(TileIR
  Bounds.cpp
  CombiningOps.cpp
  ComputeOps.cpp
  ControlOps.cpp
  Forms.cpp
  Hints.cpp
  HostOps.cpp
  MemoryOps.cpp
  ParameterOps.cpp
  Remarks.cpp
  ScheduledOps.cpp
  Syntax.cpp
  TileAttrs.cpp
  TileDialect.cpp
  TileOps.cpp
  TileTypes.cpp
  LINK TileLayout TileTarget)
