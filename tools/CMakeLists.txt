add_subdirectory(tile-opt)
