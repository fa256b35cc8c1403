skew_add_library(targets USES graph oracle)
include(torch/sources.cmake)
