#include "compiler/backends/cuda/parts.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/algorithm.h"
#include "compiler/passes/examples.h"

namespace skew::compiler::cuda {
namespace {

constexpr int64_t warp_threads = 32;
constexpr int64_t most_threads = 1024;
constexpr int64_t vector_bytes = 16;
constexpr int64_t most_width = 8;
// With fewer threads than this, a large GPU is partly idle.
constexpr double enough_threads = 1 << 16;
// Below this much work a launch costs more than the kernel, and unrolling only slows NVRTC.
constexpr double worth_unrolling = 1 << 20;

int64_t power_of_two(double wanted, int64_t most) {
  const double bounded = std::clamp(std::ceil(wanted), 1.0, static_cast<double>(most));
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(bounded)));
}

// Of the longest loop that one row has.
double row_length(const Part& part, Hints hints) {
  double length = iterations(std::span(part.compute.axes).subspan(part.row_axes), hints);
  for (const Operation& operation : part.compute.formula.operations) {
    length = std::max(length, iterations(operation.axes, hints) / static_cast<double>(part.shares));
  }
  return length;
}

// The widest element that an innermost loop walks over fills a vector.
int64_t vector_width(const Part& part) {
  const Compute& compute = part.compute;
  std::vector<Axis> innermost;
  int64_t bytes = vector_bytes / most_width;
  if (compute.axes.size() > part.row_axes) {
    innermost.push_back(compute.axes.back());
    bytes = std::max(bytes, element_bytes(compute.dtype));
  }
  for (const Operation& operation : compute.formula.operations) {
    if (!operation.axes.empty()) {
      innermost.push_back(operation.axes.back());
    }
  }
  for (const Operation& operation : compute.formula.operations) {
    if (std::ranges::any_of(innermost,
                            [&](const Axis& axis) { return walks_along(operation, axis); })) {
      bytes = std::max(bytes, element_bytes(operation.type));
    }
  }
  return vector_bytes / bytes;
}

}  // namespace

std::vector<bool> needed_by(const Formula& formula, OperationId root) {
  std::vector<bool> needed(formula.operations.size());
  needed[root] = true;
  for (OperationId id = root; id >= 0; --id) {
    for (const OperationId operand : formula.operations[id].operands) {
      if (needed[id] && operand >= 0) {
        needed[operand] = true;
      }
    }
  }
  return needed;
}

bool walks_along(const Operation& load, const Axis& axis) {
  return load.opcode == Opcode::load && load.operands[0] < 0 &&
         linear_coefficient(load.size, axis.symbol) == 1;
}

bool reads_across_rows(const Formula& formula, OperationId reduction, std::span<const Axis> rows) {
  const auto is_walked = [&](const Axis& axis) {
    return std::ranges::any_of(formula.operations,
                               [&](const Operation& load) { return walks_along(load, axis); });
  };
  return !rows.empty() && is_walked(rows.back()) &&
         std::ranges::none_of(formula.operations[reduction].axes, is_walked);
}

double work_of(const Part& part, Hints hints) {
  return iterations(std::span(part.compute.axes).first(part.row_axes), hints) *
         row_length(part, hints);
}

Shape default_shape(const Part& part, Hints hints) {
  const Formula& formula = part.compute.formula;
  const bool is_large = work_of(part, hints) >= worth_unrolling;
  Shape shape{.width = vector_width(part)};
  const auto reduction = std::ranges::find(formula.operations, Opcode::reduce, &Operation::opcode);
  if (reduction == formula.operations.end()) {
    shape.unroll = is_large ? 2 : 1;
    return shape;
  }
  const auto row_axes = std::span(part.compute.axes).first(part.row_axes);
  const double rows = iterations(row_axes, hints);
  const double length = row_length(part, hints);
  if (reads_across_rows(formula, reduction - formula.operations.begin(), row_axes)) {
    const int64_t side_by_side = power_of_two(iterations(row_axes.last(1), hints), warp_threads);
    return {.lanes = power_of_two(length / 4, shape.threads / side_by_side),
            .rows_adjacent = true,
            .unroll = is_large ? 8 : 1};
  }
  // Four vectors a lane hide the latency of memory, if the rows can still fill the GPU.
  const double vectors = length / static_cast<double>(shape.width);
  shape.lanes =
      power_of_two(rows * vectors / 4 >= enough_threads ? vectors / 4 : vectors, shape.threads);
  shape.unroll = is_large ? 4 : 1;
  return shape;
}

std::vector<Shape> candidate_shapes(const Part& part) {
  std::vector<Shape> shapes{part.shape};
  const auto add = [&](int64_t threads, int64_t lanes, int64_t unroll) {
    Shape shape = part.shape;
    shape.lanes = std::clamp<int64_t>(lanes, 1, most_threads);
    shape.threads = std::max(threads, shape.lanes);
    shape.unroll = unroll;
    if (!contains(shapes, shape)) {
      shapes.push_back(shape);
    }
  };
  const auto& [threads, lanes, rows_adjacent, width, unroll] = part.shape;
  if (part.compute.formula.has(Opcode::reduce)) {
    add(threads / 2, lanes / 2, 2 * unroll);
    add(threads / 2, lanes / 2, unroll);
    add(threads / 2, lanes / 4, unroll);
    add(threads * 2, lanes * 2, unroll);
    add(threads, lanes / 2, unroll);
  } else {
    add(threads / 2, 1, 1);
    add(threads, 1, 1);
    add(threads, 1, 4);
    add(threads * 2, 1, 1);
  }
  return shapes;
}

}  // namespace skew::compiler::cuda
