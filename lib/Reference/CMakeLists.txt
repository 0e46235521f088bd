# The loops that do the work need no LLVM, and are optimised in every build.
add_library(TileSemantics STATIC
  Arithmetic.cpp
  Memory.cpp
  Noise.cpp)
tile_configure_target(TileSemantics)
target_compile_options(TileSemantics PRIVATE -O3)
target_link_libraries(TileSemantics PUBLIC TileHarness)

add_tile_library(TileReference
  Freedoms.cpp
  LowerControl.cpp
  LowerScalars.cpp
  LowerTensors.cpp
  LowerTiles.cpp
  LowerWindows.cpp
  Machine.cpp
  Reference.cpp
  WidenSums.cpp
  LINK TileAnalysis TileIR TileSemantics MLIRExecutionEngine)
