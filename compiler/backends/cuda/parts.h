// A formula as the GPU runs it, and how its work is dealt out to threads.
//
// Without a reduction, each thread has elements of its own. With one, the leading axes that the
// reductions depend on number the *rows*. A row has several threads, its *lanes*, which share each
// of its reductions, and then the elements that the remaining axes span.
#pragma once

#include <span>
#include <vector>

#include "compiler/ir/program.h"

namespace skew::compiler::cuda {

using Hints = std::span<const int64_t>;  // By symbol.

// All are powers of two.
struct Shape {
  int64_t threads = 256;  // In a block.
  int64_t lanes = 1;
  bool rows_adjacent = false;  // Neighbouring threads take neighbouring rows, not lanes.
  int64_t width = 1;           // Elements in one access, where they are adjacent and aligned.
  int64_t unroll = 1;

  bool operator==(const Shape&) const = default;
};

struct Part {
  Compute compute;
  size_t row_axes = 0;
  // If above 1, the formula is one reduction, and the first axis numbers the shares of its terms.
  int64_t shares = 1;
  Shape shape;
};

// By operation: whether `root` is computed from it.
std::vector<bool> needed_by(const Formula& formula, OperationId root);

// Whether a step along the axis is a step to the next element in memory.
bool walks_along(const Operation& load, const Axis& axis);

// Whether a reduction finds neighbouring elements in the next row, and not in its own next term.
bool reads_across_rows(const Formula& formula, OperationId reduction, std::span<const Axis> rows);

// How many elements or terms all threads together visit in the longest loop.
double work_of(const Part& part, Hints hints);

Shape default_shape(const Part& part, Hints hints);

// The part's own shape, and those around it that autotuning tries.
std::vector<Shape> candidate_shapes(const Part& part);

}  // namespace skew::compiler::cuda
