add_standalone_tool(tile-call tile-call.cpp LINK TileHarness)
