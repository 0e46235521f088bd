tile_tablegen(Passes.td Passes.h.inc -gen-pass-decls -name TileConversion)
add_subdirectory(LinalgToTile)
add_subdirectory(TileToNVGPU)
add_subdirectory(TensorsToMemRefs)
