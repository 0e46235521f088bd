# What other projects get: the same names through add_subdirectory, FetchContent
# and find_package. Whatever is listed here must be kept working.

set_target_properties(TileRuntime PROPERTIES EXPORT_NAME Runtime)
set_target_properties(TilePipelines PROPERTIES EXPORT_NAME Compiler)
target_compile_features(TilePipelines PUBLIC cxx_std_17)
add_library(Tile::Runtime ALIAS TileRuntime)
add_library(Tile::Compiler ALIAS TilePipelines)
add_executable(Tile::tile-compile ALIAS tile-compile)
include(TileKernels)

if(NOT TILE_INSTALL)
  return()
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Tile)

tile_list_targets(tools ${PROJECT_SOURCE_DIR}/tools EXECUTABLE)
set_target_properties(${tools} TilePlugin PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
list(REMOVE_ITEM tools tile-compile)
install(TARGETS ${tools} TilePlugin TileRuntimeShared
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS tile-compile TileRuntime EXPORT TileTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# Tile::Compiler, and the libraries of ours that it is made of.
set(compiler)
set(pending TilePipelines)
while(pending)
  list(POP_FRONT pending library)
  list(APPEND compiler ${library})
  get_target_property(needed ${library} LINK_LIBRARIES)
  list(FILTER needed INCLUDE REGEX "^Tile")
  list(APPEND pending ${needed})
  list(REMOVE_ITEM pending ${compiler} TileRuntime)
endwhile()
install(TARGETS ${compiler} EXPORT TileCompilerTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# The program level of the dialect, the pipelines and the runtime. The last lines
# are there only because the others include them.
function(tile_install_headers root)
  foreach(header IN LISTS ARGN)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${root}/include/TileDialect/${header}
      DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/TileDialect/${folder})
  endforeach()
endfunction()
tile_install_headers(${PROJECT_SOURCE_DIR}
  IR/TileDialect.h IR/TileOps.h IR/TileOps.td
  Conversion/LinalgToTile/Passes.h Pipelines/Pipelines.h Pipelines/Registration.h
  Runtime/Runtime.h Runtime/Types.h
  IR/ComputeOps.td IR/ControlOps.td IR/MemoryOps.td IR/TileAttrs.td
  IR/TileBase.td IR/TileInterfaces.td IR/TileTypes.td
  Layout/Hardware.h Layout/SharedLayout.h Layout/ThreadLayout.h)
tile_install_headers(${PROJECT_BINARY_DIR}
  Conversion/LinalgToTile/Passes.h.inc
  IR/TileAttrs.h.inc IR/TileDialect.h.inc IR/TileEnums.h.inc
  IR/TileInterfaces.h.inc IR/TileOps.h.inc IR/TileTypes.h.inc)

include(CMakePackageConfigHelpers)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/TileConfig.cmake.in
  package/TileConfig.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/TileConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT TileTargets NAMESPACE Tile:: DESTINATION ${package_dir})
install(EXPORT TileCompilerTargets NAMESPACE Tile:: DESTINATION ${package_dir})
install(FILES
  ${PROJECT_BINARY_DIR}/package/TileConfig.cmake
  ${PROJECT_BINARY_DIR}/package/TileConfigVersion.cmake
  ${CMAKE_CURRENT_LIST_DIR}/TileKernels.cmake
  DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME
    tile-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
