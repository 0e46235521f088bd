# What other projects get: the same names through add_subdirectory, FetchContent
# and find_package. Whatever is listed here must be kept working.

set_target_properties(TilePipelines PROPERTIES EXPORT_NAME Compiler)
target_compile_features(TilePipelines PUBLIC cxx_std_17)
add_library(Tile::Compiler ALIAS TilePipelines)
foreach(name Runtime CompilerCAPI DialectCAPI SimulatorCAPI)
  set_target_properties(Tile${name} PROPERTIES EXPORT_NAME ${name})
  add_library(Tile::${name} ALIAS Tile${name})
endforeach()
add_executable(Tile::tile-compile ALIAS tile-compile)
add_executable(Tile::tile-opt ALIAS tile-opt)
include(TileKernels)

if(NOT TILE_INSTALL)
  return()
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Tile)

# The component Common is in the static archive too.
list(TRANSFORM TILE_TOOLS PREPEND tile- OUTPUT_VARIABLE tools)
set_target_properties(${tools} TilePlugin TileDialectCAPI PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON)
list(REMOVE_ITEM tools tile-compile tile-opt)
install(TARGETS ${tools} TilePlugin
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS tile-compile tile-opt EXPORT TileTargets)
install(TARGETS TileRuntimeShared COMPONENT Common)
install(TARGETS TileRuntime TileCompilerCAPI TileSimulatorCAPI
  EXPORT TileTargets COMPONENT Common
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
install(TARGETS ${compiler} TileDialectCAPI EXPORT TileCompilerTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

function(tile_install_headers component root)
  foreach(header IN LISTS ARGN)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${root}/include/TileDialect/${header} COMPONENT ${component}
      DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/TileDialect/${folder})
  endforeach()
endfunction()
tile_install_headers(Common ${PROJECT_SOURCE_DIR}
  CAPI/Compiler.h CAPI/Simulator.h Runtime/Runtime.h Runtime/Types.h)
# The program level of the dialect, and the pipelines. The last lines are there
# only because the others include them.
tile_install_headers(Unspecified ${PROJECT_SOURCE_DIR}
  CAPI/Dialect.h IR/TileDialect.h IR/TileOps.h IR/TileOps.td
  Conversion/LinalgToTile/Passes.h Pipelines/Pipelines.h Pipelines/Registration.h
  IR/ComputeOps.td IR/ControlOps.td IR/MemoryOps.td IR/ParameterOps.td
  IR/TileAttrs.td IR/TileBase.td IR/TileInterfaces.td IR/TileTypes.td
  Layout/Hardware.h Layout/SharedLayout.h Layout/ThreadLayout.h)
tile_install_headers(Unspecified ${PROJECT_BINARY_DIR}
  Conversion/LinalgToTile/Passes.h.inc
  IR/TileAttrs.h.inc IR/TileDialect.h.inc IR/TileEnums.h.inc
  IR/TileInterfaces.h.inc IR/TileOps.h.inc IR/TileTypes.h.inc)

include(CMakePackageConfigHelpers)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/TileConfig.cmake.in
  package/TileConfig.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/TileConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT TileTargets NAMESPACE Tile:: DESTINATION ${package_dir} COMPONENT Common)
install(EXPORT TileCompilerTargets NAMESPACE Tile:: DESTINATION ${package_dir})
install(FILES
  ${PROJECT_BINARY_DIR}/package/TileConfig.cmake
  ${PROJECT_BINARY_DIR}/package/TileConfigVersion.cmake
  ${CMAKE_CURRENT_LIST_DIR}/TileKernels.cmake
  DESTINATION ${package_dir} COMPONENT Common)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}
  COMPONENT Common)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
  DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Common PATTERN __pycache__ EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME
    tile-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(Archive)
  include(CPack)
endif()
