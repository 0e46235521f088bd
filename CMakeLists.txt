cmake_minimum_required(VERSION 3.22)
project(Tile VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

option(TILE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TILE_INSTALL "Add the rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
option(TILE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

find_package(MLIR REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Tile needs MLIR 22, but found ${LLVM_VERSION}; set MLIR_DIR")
endif()
find_path(TILE_TVM_FFI_INCLUDE_DIR tvm/ffi/extra/c_env_api.h
  DOC "The folder with the headers of TVM-FFI and of DLPack")
if(NOT TILE_TVM_FFI_INCLUDE_DIR)
  message(WARNING "TVM-FFI's headers were not found, so only C will be able to "
    "call tile-compile's libraries; set TILE_TVM_FFI_INCLUDE_DIR")
endif()
list(APPEND CMAKE_MODULE_PATH
  ${PROJECT_SOURCE_DIR}/cmake ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(GNUInstallDirs)
include(AddTile)

add_subdirectory(include/TileDialect)
add_subdirectory(lib)
add_subdirectory(tools)
include(ExportTile)
if(TILE_BUILD_TESTS)
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
