skew_add_library(oracle USES graph)
