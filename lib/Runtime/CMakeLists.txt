add_library(TileRuntimeObjects OBJECT
  Arguments.c
  Call.c
  CudaBackend.c
  CudaContext.c
  CudaDriver.c
  CudaLoaded.c
  CudaWorkspace.c
  Launch.c
  Memory.c
  NarrowFloat.c
  Thread.c)
tile_configure_target(TileRuntimeObjects)
set_target_properties(TileRuntimeObjects PROPERTIES C_STANDARD 11)
# tile-compile links these objects into its users' libraries, so how the rest of
# the project is built must not show in them.
target_compile_options(TileRuntimeObjects PRIVATE -O2 -fno-sanitize=all -fno-lto)
if(TILE_TVM_FFI_INCLUDE_DIR)
  target_sources(TileRuntimeObjects PRIVATE TvmFfi.c)
  target_include_directories(TileRuntimeObjects SYSTEM PRIVATE ${TILE_TVM_FFI_INCLUDE_DIR})
endif()

# Compiled host code may call the math library.
add_library(TileRuntime STATIC $<TARGET_OBJECTS:TileRuntimeObjects>)
add_library(TileRuntimeShared SHARED $<TARGET_OBJECTS:TileRuntimeObjects>)
set_target_properties(TileRuntimeShared PROPERTIES
  OUTPUT_NAME TileRuntime SOVERSION 1)
foreach(target TileRuntime TileRuntimeShared)
  tile_configure_target(${target})
  target_link_libraries(${target} PUBLIC ${CMAKE_DL_LIBS} m pthread)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endforeach()
