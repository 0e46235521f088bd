add_tile_library(TileHostCodegen
  Entries.cpp
  EntryBuilder.cpp
  Header.cpp
  HostObject.cpp
  LoadedProgram.cpp
  LINK TileDeviceCodegen TileRuntime)

# A generated header stands alone, so it holds a copy of the runtime's types.
set(types_file ${PROJECT_SOURCE_DIR}/include/TileDialect/Runtime/Types.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${types_file})
file(READ ${types_file} types)
string(REGEX MATCH "#ifndef.*" types "${types}")
file(CONFIGURE OUTPUT RuntimeTypes.inc CONTENT "R\"c(@types@)c\"\n" @ONLY)
target_include_directories(TileHostCodegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
