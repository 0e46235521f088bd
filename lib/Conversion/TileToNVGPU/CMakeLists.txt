add_tile_library(TileToNVGPU
  Arithmetic.cpp
  Device.cpp
  Distribute.cpp
  Gemms.cpp
  GlobalAccesses.cpp
  GlobalTile.cpp
  LowerRings.cpp
  OutlineKernels.cpp
  Rings.cpp
  Mma.cpp
  StagedStores.cpp
  Share.cpp
  SharedAccesses.cpp
  ThreadCopies.cpp
  TmaCopies.cpp
  Words.cpp
  LINK TileTransforms)
