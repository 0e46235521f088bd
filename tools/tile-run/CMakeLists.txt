add_tile_tool(tile-run tile-run.cpp LINK TileChecker)
