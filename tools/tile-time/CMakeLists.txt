add_standalone_tool(tile-time tile-time.cpp LINK TileTiming)
