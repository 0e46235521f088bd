add_tile_library(TileToRuntime
  BufferPlaces.cpp
  CallRuntime.cpp
  LowerHost.cpp
  PlaceBuffers.cpp
  PlanWorkspace.cpp
  Transfers.cpp
  LINK TileLinalgToTile TileTransforms TileScalarToLLVM)
