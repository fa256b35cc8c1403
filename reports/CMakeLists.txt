skew_add_library(reports USES graph oracle)
