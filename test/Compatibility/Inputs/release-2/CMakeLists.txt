# A project that uses each new CMake name.
cmake_minimum_required(VERSION 3.22)
project(Release2 C CXX)

find_package(Tile 0.1 REQUIRED COMPONENTS Compiler)

add_executable(compiler compiler.c)
target_link_libraries(compiler PRIVATE Tile::CompilerCAPI)

add_executable(dialect dialect.c)
target_link_libraries(dialect PRIVATE Tile::DialectCAPI)

add_executable(simulator simulator.c)
target_link_libraries(simulator PRIVATE Tile::SimulatorCAPI)

add_library(flagged STATIC)
tile_add_kernels(flagged kernels.mlir FLAGS --arch sm_80 -D release=7)

add_custom_target(specialized ALL
  COMMAND Tile::tile-opt ${PROJECT_SOURCE_DIR}/kernels.mlir --tile-specialize -o specialized.mlir)

add_executable(tool tool.cpp)
target_link_libraries(tool PRIVATE Tile::Compiler)
