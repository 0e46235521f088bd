# A project that uses each CMake name.
cmake_minimum_required(VERSION 3.22)
project(Release1 C CXX)

find_package(Tile 0.1 REQUIRED COMPONENTS Compiler)

add_executable(runtime runtime.c)
target_link_libraries(runtime PRIVATE Tile::Runtime)

add_library(kernels STATIC)
tile_add_kernels(kernels examples/copy.mlir examples/transpose.mlir)

add_custom_target(ptx ALL
  COMMAND Tile::tile-compile ${PROJECT_SOURCE_DIR}/examples/copy.mlir -o copy.ptx)

add_executable(tool tool.cpp)
target_link_libraries(tool PRIVATE Tile::Compiler)
