# An MLIR tool that has this compiler as its back end.
cmake_minimum_required(VERSION 3.22)
project(Tool C CXX)

find_package(Tile 0.1 REQUIRED COMPONENTS Compiler)

add_executable(tool main.cpp)
target_link_libraries(tool PRIVATE Tile::Compiler)
