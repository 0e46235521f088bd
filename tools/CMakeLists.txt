add_subdirectory(tile-compile)
add_subdirectory(tile-lsp-server)
add_subdirectory(tile-opt)
