# A C program that runs the passes through MLIR's own C API.
cmake_minimum_required(VERSION 3.22)
project(Dialect C CXX)

find_package(Tile 0.1 REQUIRED COMPONENTS Compiler)

add_executable(lower main.c)
target_link_libraries(lower PRIVATE Tile::DialectCAPI)
