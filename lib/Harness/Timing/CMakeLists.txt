add_library(TileTiming STATIC
  Folder.cpp
  Judge.cpp
  Race.cpp
  Resident.cpp
  Stopwatch.cpp)
tile_configure_target(TileTiming)
target_link_libraries(TileTiming PUBLIC TileHarness)
