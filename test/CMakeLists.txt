find_package(GTest QUIET)
find_program(TILE_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
if(NOT GTest_FOUND OR NOT TILE_LIT)
  message(STATUS "Tile's tests need GoogleTest and lit, so they are left out")
  return()
endif()

add_subdirectory(Runtime)
add_subdirectory(Tools)
add_subdirectory(Tuner)
add_subdirectory(Unit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_custom_target(check-tile
  COMMAND ${TILE_LIT} -v ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
tile_list_targets(binaries ${PROJECT_SOURCE_DIR}
  EXECUTABLE MODULE_LIBRARY SHARED_LIBRARY STATIC_LIBRARY)
add_dependencies(check-tile ${binaries})
