#include <gtest/gtest.h>

#include "graph/torch/settings.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  skew::prepare_libtorch();
  return RUN_ALL_TESTS();
}
