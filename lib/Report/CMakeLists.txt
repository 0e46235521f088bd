foreach(part Page.html Page.css Rows.html)
  string(MAKE_C_IDENTIFIER ${part} variable)
  file(READ ${part} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
endforeach()
file(CONFIGURE OUTPUT Page.inc @ONLY CONTENT [[
constexpr llvm::StringLiteral kPage = R"page(@Page_html@)page";
constexpr llvm::StringLiteral kRows = R"page(@Rows_html@)page";
constexpr llvm::StringLiteral kStyle = R"style(@Page_css@)style";
]])

add_tile_library(TileReport
  Listing.cpp
  LoopChart.cpp
  Pictures.cpp
  Report.cpp
  Resources.cpp
  TileMaps.cpp
  Watcher.cpp
  LINK TileDeviceCodegen TileTransforms)
target_include_directories(TileReport PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
