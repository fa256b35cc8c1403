#include "graph/torch/threads.h"

#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>
#include <ATen/ops/arange.h>

namespace skew {

int thread_count() {
  return at::get_num_threads();
}

void set_thread_count(int count) {
  at::set_num_threads(count);
}

// at::parallel_for is inline, and serial unless its caller links the same OpenMP as LibTorch. An
// iterator's loop is compiled into LibTorch.
void run_in_parallel(int64_t count, const std::function<void(int64_t)>& work) {
  if (count == 1) {
    work(0);
    return;
  }
  const at::Tensor numbers = at::arange(count, at::TensorOptions(at::kLong).device(at::kCPU));
  at::TensorIteratorConfig().add_const_input(numbers).build().for_each(
      [&](char** data, const int64_t* /*strides*/, int64_t length) {
        const int64_t first = *reinterpret_cast<const int64_t*>(data[0]);
        for (int64_t number = first; number < first + length; ++number) {
          work(number);
        }
      },
      /*grain_size=*/1);
}

}  // namespace skew
