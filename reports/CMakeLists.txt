skew_add_library(reports USES graph oracle)
skew_embed(reports page_assets.inc render page.css page.js)
