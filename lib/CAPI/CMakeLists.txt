add_library(TileDialectCAPI SHARED Dialect.cpp)
tile_use_mlir_headers(TileDialectCAPI)
# MLIR's shared library leaves its C API out.
target_link_libraries(TileDialectCAPI PRIVATE TilePipelines
  -Wl,--whole-archive $<TARGET_FILE:MLIRCAPIIR>
  $<TARGET_FILE:MLIRCAPIRegisterEverything> -Wl,--no-whole-archive)

add_library(TileCompilerCAPI SHARED Compiler.cpp)
tile_link_statically(TileCompilerCAPI)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Compiler.map)
target_link_options(TileCompilerCAPI PRIVATE LINKER:--version-script=${exports})
set_property(TARGET TileCompilerCAPI APPEND PROPERTY LINK_DEPENDS ${exports})

foreach(target TileDialectCAPI TileCompilerCAPI)
  target_precompile_headers(${target} REUSE_FROM TilePrecompiled)
  # Without the symbol that CMake would define, the precompiled header fits.
  set_target_properties(${target} PROPERTIES SOVERSION 1 DEFINE_SYMBOL "")
endforeach()
