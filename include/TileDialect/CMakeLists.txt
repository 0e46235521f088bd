add_subdirectory(IR)
add_subdirectory(Transforms)
add_subdirectory(Conversion)

file(RELATIVE_PATH TILE_BIN_TO_LIB
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(TILE_HAS_TVM_FFI false)
if(TILE_TVM_FFI_INCLUDE_DIR)
  set(TILE_HAS_TVM_FFI true)
endif()
configure_file(Support/Config.h.in Support/Config.h @ONLY)
