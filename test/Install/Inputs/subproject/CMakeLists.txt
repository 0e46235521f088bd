# A project that builds this one as a part of itself.
cmake_minimum_required(VERSION 3.22)
project(Subproject C CXX)

include(FetchContent)
FetchContent_Declare(Tile SOURCE_DIR ${TILE_CHECKOUT})
FetchContent_MakeAvailable(Tile)

add_library(kernels STATIC)
tile_add_kernels(kernels ../application/scale.mlir)

add_executable(tool ../tool/main.cpp)
target_link_libraries(tool PRIVATE Tile::Compiler)
