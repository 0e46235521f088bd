# tile_add_kernels(<target> <file.mlir>... [FLAGS <flag>...])
#
# Compiles each file into the target, which can then include a header of the
# file's name: "matmul.h" for "matmul.mlir". So can whatever links the target.
# The flags go to tile-compile.
function(tile_add_kernels target)
  cmake_parse_arguments(ARG "" "" FLAGS ${ARGN})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.tile)
  file(MAKE_DIRECTORY ${folder})
  foreach(source IN LISTS ARG_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY name)
    set(object ${folder}/${name}.o)
    set(header ${folder}/${name}.h)
    add_custom_command(OUTPUT ${object} ${header}
      COMMAND Tile::tile-compile ${source} -o ${object} --header ${header} ${ARG_FLAGS}
      DEPENDS Tile::tile-compile ${source}
      COMMENT "Compiling the kernels of ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${object} ${header})
  endforeach()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
  # Unlike target_link_libraries, this suits either of that command's two forms.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Tile::Runtime)
  set_property(TARGET ${target} APPEND PROPERTY
    INTERFACE_LINK_LIBRARIES $<LINK_ONLY:Tile::Runtime>)
  # An object file alone does not tell CMake how to link.
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "\\.tile/")
  if(NOT sources)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
    list(POP_BACK languages language)
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE ${language})
  endif()
endfunction()
