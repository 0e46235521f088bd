add_tile_library(TileGraph
  Build.cpp
  Contraction.cpp
  Expr.cpp
  FlatNest.cpp
  Graph.cpp
  Group.cpp
  Index.cpp
  Inline.cpp
  Nest.cpp
  Numbers.cpp
  Operands.cpp
  Products.cpp
  Segment.cpp
  Simplify.cpp
  Stencils.cpp
  Views.cpp
  LINK TileAnalysis)
