# A C program with a kernel in it. It needs neither MLIR nor C++.
cmake_minimum_required(VERSION 3.22)
project(Application C)

find_package(Tile 0.1 REQUIRED)

add_executable(application main.c)
tile_add_kernels(application scale.mlir)
find_library(CUDA_DRIVER cuda REQUIRED)
find_path(CUDA_INCLUDE cuda.h REQUIRED)
target_link_libraries(application PRIVATE ${CUDA_DRIVER})
target_include_directories(application PRIVATE ${CUDA_INCLUDE})
