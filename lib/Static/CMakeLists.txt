add_library(TileUpstream OBJECT Upstream.cpp)
tile_use_mlir(TileUpstream)
