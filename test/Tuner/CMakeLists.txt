# The mock driver of the runtime's tests, with graphs that take time.
if(NOT TILE_CUDA_INCLUDE_DIR)
  return()
endif()
add_library(TileMockTimer SHARED MockTimer.cpp ../Runtime/MockDriver.cpp)
set_source_files_properties(../Runtime/MockDriver.cpp PROPERTIES COMPILE_DEFINITIONS
  "cuLaunchKernelEx=launchOnSimulator")
tile_configure_target(TileMockTimer)
target_include_directories(TileMockTimer SYSTEM PRIVATE ${TILE_CUDA_INCLUDE_DIR})
target_link_libraries(TileMockTimer PRIVATE TileSimulator)
target_link_options(TileMockTimer PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(TileMockTimer PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/mock-timer)
