add_library(TilePlugin MODULE Plugin.cpp)
tile_use_mlir(TilePlugin)
target_link_libraries(TilePlugin PRIVATE TilePipelines)
# Without the symbol that CMake would define, the precompiled header fits.
set_target_properties(TilePlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")
