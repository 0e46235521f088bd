# Tools that only the tests use. They are never installed.

add_library(TileTestSupport STATIC
  Case.cpp
  Generator/Builder.cpp
  Generator/Chains.cpp
  Generator/Control.cpp
  Generator/Layers.cpp
  Generator/Linalg.cpp
  Generator/LinalgWriter.cpp
  Generator/LoopControl.cpp
  Generator/LoopGemms.cpp
  Generator/LoopProgram.cpp
  Generator/LoopValues.cpp
  Generator/Memory.cpp
  Generator/Passes.cpp
  Generator/Values.cpp)
tile_configure_target(TileTestSupport)
target_link_libraries(TileTestSupport PUBLIC TileHarness)

add_tile_library(TileTestPack Pack.cpp LINK TileChecker TileTestSupport)
target_compile_definitions(TileTestPack PRIVATE
  TILE_RUNTIME_PATH="$<TARGET_FILE:TileRuntime>")
add_tile_tool(tile-corrupt tile-corrupt.cpp LINK TileChecker)
add_tile_tool(tile-fuzz tile-fuzz.cpp LINK TileTestPack)
add_tile_tool(tile-judge tile-judge.cpp LINK TileHarness TileDriver)
add_tile_tool(tile-mutate tile-mutate.cpp LINK TileChecker TileSimulator)
add_tile_tool(tile-pack tile-pack.cpp LINK TileTestPack)

add_standalone_tool(tile-distance tile-distance.cpp LINK TileHarness)
add_standalone_tool(tile-replay tile-replay.cpp LINK TileTestSupport)
