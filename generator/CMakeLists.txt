skew_add_library(generator USES graph)
