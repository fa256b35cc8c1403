skew_add_library(graph)
target_link_libraries(skew_graph PUBLIC LibTorch::LibTorch nlohmann_json::nlohmann_json
  PRIVATE "$<BUILD_INTERFACE:skew_base>" yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS})
skew_embed(graph python_package.inc ../python/skew *.py)
# A unit of its own, so that a change to the Python package compiles little.
set_property(SOURCE print/python_package.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(skew_graph PRIVATE SKEW_TORCH_VERSION="${LibTorch_VERSION}")
# Input data must have the same bits as Python gives it, so no fused multiply-add.
target_compile_options(skew_graph PRIVATE -ffp-contract=off)
