add_executable(tile-call-overhead CallOverhead.c)
tile_configure_target(tile-call-overhead)
target_compile_options(tile-call-overhead PRIVATE -O2)
tile_add_kernels(tile-call-overhead ${PROJECT_SOURCE_DIR}/test/Kernels/matmul.mlir)

add_tile_tool(tile-fit FitCostModel.cpp LINK TilePlanning)
