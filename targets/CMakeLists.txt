skew_add_library(targets USES graph compiler oracle)
target_link_libraries(skew_targets PUBLIC nlohmann_json::nlohmann_json)
skew_embed(targets worker_files.inc torch/skew_worker/*.py)
set_property(SOURCE torch/worker.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  SKEW_DEFAULT_PYTHON="${Python3_EXECUTABLE}")
include(builtin/build_command.cmake)
