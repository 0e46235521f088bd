add_executable(tile-time tile-time.cpp)
tile_configure_target(tile-time)
target_link_libraries(tile-time PRIVATE TileTiming)
# It travels to hosts whose C++ library may be older.
target_link_options(tile-time PRIVATE -static-libstdc++ -static-libgcc)
