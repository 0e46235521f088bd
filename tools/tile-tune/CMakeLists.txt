add_tile_tool(tile-tune tile-tune.cpp LINK TileTuner)
