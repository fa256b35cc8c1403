skew_add_library(targets USES graph compiler oracle)
set_property(SOURCE torch/default_python.cpp PROPERTY COMPILE_DEFINITIONS
  SKEW_DEFAULT_PYTHON="${Python3_EXECUTABLE}")
include(builtin/build_command.cmake)
skew_embed(targets contracts.inc torch/contracts *.yaml)
