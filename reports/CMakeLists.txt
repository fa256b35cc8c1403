skew_add_library(reports USES graph oracle)
target_link_libraries(skew_reports PUBLIC nlohmann_json::nlohmann_json)
skew_embed(reports page_assets.inc html/page.css html/page.js)
