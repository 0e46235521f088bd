# The functions that every folder of the project builds its targets with.

include(TableGen)
include(AddLLVM)
include(AddMLIR)

# Gives a target the project's headers and warnings, and nothing of LLVM.
function(tile_configure_target name)
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wno-unused-parameter
    $<$<BOOL:${TILE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

function(tile_use_mlir_headers name)
  tile_configure_target(${name})
  target_include_directories(${name} SYSTEM PUBLIC
    $<BUILD_INTERFACE:${MLIR_INCLUDE_DIRS}>
    $<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>)
endfunction()

# One precompiled header serves every target that uses MLIR. It cuts the time
# to compile a pass from about twenty seconds to two.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(TilePrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
tile_use_mlir_headers(TilePrecompiled)
target_precompile_headers(TilePrecompiled PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

# Stock mlir-opt links the same two shared libraries, which is what lets it
# load the plugin.
function(tile_use_mlir name)
  tile_use_mlir_headers(${name})
  target_link_libraries(${name} PUBLIC MLIR LLVM)
  target_precompile_headers(${name} REUSE_FROM TilePrecompiled)
  add_dependencies(${name} TileGeneratedHeaders)
endfunction()

# add_tile_library(<name> <source>... [LINK <library>...])
function(add_tile_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  tile_use_mlir(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
endfunction()

# The precompiled header is built with -fPIC, and -fPIE would reject it.
function(tile_precompile_tool name)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC)
  target_precompile_headers(${name} REUSE_FROM TilePrecompiled)
endfunction()

# add_tile_tool(<name> <source>... [LINK <library>...])
function(add_tile_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  tile_precompile_tool(${name})
  tile_use_mlir(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()

# add_standalone_tool(<name> <source>... LINK <library>...)
# A tool that runs on hosts with no LLVM, and whose C++ library may be older.
function(add_standalone_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  tile_configure_target(${name})
  # The files, as the targets would bring zlib, zstd and z3 along.
  target_link_libraries(${name} PRIVATE ${ARG_LINK} TileFiles
    $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
endfunction()

# Links what a target uses of this project, of MLIR, of LLVM and of the C++
# library into it.
function(tile_link_statically name)
  tile_configure_target(${name})
  target_include_directories(${name} SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
  tile_list_targets(ours ${PROJECT_SOURCE_DIR}/lib STATIC_LIBRARY)
  add_dependencies(${name} TileGeneratedHeaders TileUpstream ${ours})
  # The files, as the targets would bring the shared libraries along.
  list(TRANSFORM ours REPLACE ".+" "$<TARGET_FILE:\\0>")
  file(GLOB upstream ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  target_sources(${name} PRIVATE $<TARGET_OBJECTS:TileUpstream>)
  target_link_libraries(${name} PRIVATE
    -Wl,--start-group ${ours} ${upstream} -Wl,--end-group
    $<$<BOOL:${LLVM_ENABLE_ZLIB}>:-l:libz.so.1>
    $<$<BOOL:${LLVM_ENABLE_ZSTD}>:-l:libzstd.so.1> ${CMAKE_DL_LIBS} pthread)
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--gc-sections)
endfunction()

# tile_list_targets(<variable> <folder> <type>...)
# Lists the targets of those types in a folder and below it.
function(tile_list_targets variable folder)
  set(found)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type IN_LIST ARGN)
      list(APPEND found ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    tile_list_targets(below ${child} ${ARGN})
    list(APPEND found ${below})
  endforeach()
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# tile_tablegen(<file.td> <output> <mlir-tblgen flag>...)
add_custom_target(TileGeneratedHeaders)
function(tile_tablegen source output)
  set(LLVM_TARGET_DEFINITIONS ${source})
  mlir_tablegen(${output} ${ARGN}
    EXTRA_INCLUDES ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
  file(RELATIVE_PATH path ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/${output})
  string(MAKE_C_IDENTIFIER "Tile_${path}" target)
  add_custom_target(${target} DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(TileGeneratedHeaders ${target})
endfunction()
