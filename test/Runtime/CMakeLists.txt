# A libcuda.so.1 that runs on the simulator. It is compiled with the toolkit's
# header, which makes it a check of the runtime's own declarations.
find_path(TILE_CUDA_INCLUDE_DIR cuda.h
  HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
if(NOT TILE_CUDA_INCLUDE_DIR)
  return()
endif()
add_library(TileMockDriver SHARED MockDriver.cpp)
tile_configure_target(TileMockDriver)
target_include_directories(TileMockDriver SYSTEM PRIVATE ${TILE_CUDA_INCLUDE_DIR})
target_link_libraries(TileMockDriver PRIVATE TileSimulator)
target_link_options(TileMockDriver PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(TileMockDriver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/mock)

# It has no path to the mock, so that scripts/test-gpu can run it on a GPU too.
add_executable(tile-lifetimes Lifetimes.c)
tile_configure_target(tile-lifetimes)
target_include_directories(tile-lifetimes SYSTEM PRIVATE ${TILE_CUDA_INCLUDE_DIR})
target_link_libraries(tile-lifetimes PRIVATE TileMockDriver ${CMAKE_DL_LIBS})
set_target_properties(tile-lifetimes PROPERTIES SKIP_BUILD_RPATH ON)
