skew_add_library(graph)
# LibTorch is public for the fmt headers that come with it.
target_link_libraries(skew_graph PUBLIC LibTorch::LibTorch PRIVATE yaml-cpp::yaml-cpp)
target_link_libraries(skew_graph PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE torch/gpu.cpp PROPERTY COMPILE_DEFINITIONS
  SKEW_TORCH_LIBRARY_DIR="${LibTorch_LIBRARY_DIR}")
target_compile_definitions(skew_graph PRIVATE SKEW_TORCH_VERSION="${LibTorch_VERSION}")
# Input data must have the same bits as Python gives it, so no fused multiply-add.
target_compile_options(skew_graph PRIVATE -ffp-contract=off)
