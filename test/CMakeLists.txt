find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(TILE_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_subdirectory(Unit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_custom_target(check-tile
  COMMAND ${TILE_LIT} -v ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
