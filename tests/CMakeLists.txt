find_package(GTest REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(CONFIGURE OUTPUT main.cpp CONTENT [[
#include <gtest/gtest.h>
#include "graph/torch/settings.h"
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  skew::prepare_libtorch();
  return RUN_ALL_TESTS();
}
]])
add_executable(skew_tests ${sources} "${CMAKE_CURRENT_BINARY_DIR}/main.cpp")
target_link_libraries(skew_tests PRIVATE skew::generator skew::targets skew::reports GTest::gtest)
target_compile_definitions(skew_tests PRIVATE SKEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  SKEW_PYTHON="${Python3_EXECUTABLE}")
skew_set_warnings(skew_tests)
add_subdirectory(../bench bench)
