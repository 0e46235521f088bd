add_tile_library(TileToRuntime
  BufferPlaces.cpp
  CallRuntime.cpp
  LowerHost.cpp
  PlaceBuffers.cpp
  LINK TileScalarToLLVM)
