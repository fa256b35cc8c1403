skew_add_library(targets USES graph compiler oracle)
include(builtin/build_command.cmake)
include(torch/sources.cmake)
