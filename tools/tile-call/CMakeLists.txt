add_executable(tile-call tile-call.cpp)
tile_configure_target(tile-call)
target_link_libraries(tile-call PRIVATE TileRunner)
