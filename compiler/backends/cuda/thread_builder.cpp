#include "compiler/backends/cuda/thread_builder.h"

#include <algorithm>
#include <deque>

#include "base/algorithm.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/tiles.h"

namespace skew::compiler::cuda {
namespace {

Size ceil_divide(const Size& size, int64_t divisor) {
  return floor_divide(size + (divisor - 1), divisor);
}

// Of a walk over the axes. Partial tiles count in full.
Size steps_over(std::span<const Axis> axes, int64_t width) {
  Size steps = 1;
  for (const Axis& axis : axes) {
    const Size length =
        axis.tile > 0 ? ceil_divide(axis.extent, axis.tile) * axis.tile : axis.extent;
    steps = steps * (&axis == &axes.back() ? floor_divide(length, width) : length);
  }
  return steps;
}

// If all of these are multiples of a number, so is the position for any values of the axes.
Sizes coefficients_of(const Size& position, std::span<const Axis> axes) {
  Sizes coefficients{position.constant()};
  for (Term term : position.terms()) {
    std::erase_if(term.factors, [&](const Atom& factor) {
      const Size alone({{{factor}}}, 0);
      return std::ranges::any_of(axes,
                                 [&](const Axis& axis) { return mentions(alone, axis.symbol); });
    });
    coefficients.push_back(term.factors.empty() ? Size(term.coefficient) : Size({term}, 0));
  }
  return coefficients;
}

// The steps of a walk that one thread takes: `first`, and every `stride`th after it.
struct Portion {
  Register first = -1;
  int64_t stride = 1;
  int64_t most = 0;  // If not 0, it takes no more than so many.
};

// A walk whose every step covers the elements of one vector along its last axis.
struct VectorWalk {
  Axis axis;
  Register start = -1;
  Block* elements = nullptr;
};

class PartBuilder {
 public:
  PartBuilder(const Part& part, LoopNest& nest, Tiles tiles, Hints hints, ThreadKernel& result)
      : part_(part),
        compute_(part.compute),
        shape_(part.shape),
        own_axes_(std::span(compute_.axes).subspan(part.row_axes)),
        all_axes_(all_axes(compute_)),
        nest_(nest),
        tiles_(std::move(tiles)),
        hints_(hints),
        result_(result),
        thread_(nest.emit(Opcode::thread_index, DType::int64, {-1, -1, -1})),
        own_width_(width_for(own_axes_, true)),
        values_(compute_.formula.operations.size(), -1) {}

  Size blocks() const {
    return compute_.formula.has(Opcode::reduce)
               ? ceil_divide(row_count(), rows_in_block())
               : ceil_divide(steps_over(own_axes_, own_width_), shape_.threads * shape_.unroll);
  }

  // All threads of the blocks that `number` counts reach `home`, and so may wait for each other.
  void build(Block* home, Register number) {
    home_ = home;
    Block* block = home;
    Portion portion{.stride = shape_.threads, .most = shape_.unroll};
    if (compute_.formula.has(Opcode::reduce)) {
      block = nest_.open(home, enter_row(number));
      portion = {lane_, shape_.lanes};
    } else {
      portion.first = plus(times(number, shape_.threads * shape_.unroll), thread_);
    }
    block = walk(block, own_axes_, 'X', portion, own_width_);
    store(block, value(compute_.formula.result));
    LoopNest::close(block, home);
  }

 private:
  Register plus(Register left, Register right) { return nest_.integers(Opcode::add, left, right); }
  Register times(Register left, int64_t right) {
    return right == 1 ? left : nest_.integers(Opcode::multiply, left, nest_.integer(right));
  }

  // The digits of a number, the last one changing fastest.
  std::vector<Register> digits_of(Register number, const std::vector<Register>& bases) {
    std::vector<Register> digits(bases.size(), number);
    for (size_t i = bases.size(); i-- > 1;) {
      digits[i - 1] = nest_.integers(Opcode::divide, digits[i], bases[i]);
      digits[i] = nest_.integers(Opcode::subtract, digits[i],
                                 nest_.integers(Opcode::multiply, digits[i - 1], bases[i]));
    }
    return digits;
  }

  std::span<const Axis> row_axes() const { return std::span(compute_.axes).first(part_.row_axes); }
  Size row_count() const { return product(mapped(row_axes(), &Axis::extent)); }
  int64_t rows_in_block() const { return shape_.threads / shape_.lanes; }

  // Returns whether the thread's row exists. If not, it goes through the reductions of the last
  // row, since the others in its block wait for it.
  Register enter_row(Register number) {
    std::vector bases{nest_.integer(rows_in_block()), nest_.integer(shape_.lanes)};
    const size_t of_row = shape_.rows_adjacent ? 1 : 0;
    std::swap(bases[0], bases[of_row]);
    const std::vector<Register> place = digits_of(thread_, bases);
    lane_ = place[1 - of_row];
    const Register row = plus(times(number, rows_in_block()), place[of_row]);
    const Register last = nest_.index(row_count() - 1);
    const std::vector<Register> coordinates =
        digits_of(nest_.integers(Opcode::minimum, row, last),
                  mapped(row_axes(), [&](const Axis& axis) { return nest_.index(axis.extent); }));
    for (size_t i = 0; i < coordinates.size(); ++i) {
      nest_.bind(compute_.axes[i].symbol, coordinates[i]);
    }
    return nest_.integers(Opcode::less_equal, row, last);
  }

  // By the hints. With `relied_on`, each call is tested for it.
  bool are_multiples(const Sizes& sizes, bool relied_on) {
    const bool all = std::ranges::all_of(sizes, [&](const Size& size) {
      return evaluate(size, hints_).value_or(1) % shape_.width == 0;
    });
    for (const Size& size : sizes) {
      if (all && relied_on && !size.is_constant()) {
        result_.multiples.emplace_back(size, shape_.width);
      }
    }
    return all;
  }

  bool is_aligned_along(const Size& position, const Axis& axis, bool relied_on) {
    return linear_coefficient(position, axis.symbol) == 1 &&
           are_multiples(coefficients_of(position - Size::of(axis.symbol), all_axes_), relied_on);
  }

  int64_t width_for(std::span<const Axis> axes, bool stores) {
    if (axes.empty() || shape_.width == 1) {
      return 1;
    }
    const Axis& axis = axes.back();
    const auto loads_vectors = [&](const Operation& load) {
      return walks_along(load, axis) && is_aligned_along(load.size, axis, false);
    };
    const bool pays = (stores && is_aligned_along(compute_.position, axis, false)) ||
                      std::ranges::any_of(compute_.formula.operations, loads_vectors);
    return pays && are_multiples({axis.extent, axis.tile}, true) ? shape_.width : 1;
  }

  // Opens the loop over a thread's steps, and returns the number of the step.
  Register open_steps(Block*& block, const std::vector<Register>& bases, const Size& known_steps,
                      const Portion& portion) {
    Register steps = bases.empty() ? nest_.integer(1) : bases[0];
    for (size_t i = 1; i < bases.size(); ++i) {
      steps = nest_.integers(Opcode::multiply, steps, bases[i]);
    }
    if (portion.most == 1 ||
        (known_steps.is_constant() && known_steps.constant() <= portion.stride)) {
      block = nest_.open(block, nest_.integers(Opcode::less, portion.first, steps));
      return nest_.pinned(portion.first, block);
    }
    // Where all threads take equally many, NVRTC is to see the number.
    const bool is_even = portion.most == 0 && known_steps.is_constant() &&
                         known_steps.constant() % portion.stride == 0;
    const Register left = nest_.integers(Opcode::subtract, steps, portion.first);
    Register own = nest_.integers(Opcode::divide,
                                  is_even ? steps : plus(left, nest_.integer(portion.stride - 1)),
                                  nest_.integer(portion.stride));
    if (portion.most > 0) {
      own = nest_.integers(Opcode::minimum, own, nest_.integer(portion.most));
    }
    block = nest_.open(block, own);
    block->loop.unroll = shape_.unroll;
    return plus(portion.first, times(block->loop.index, portion.stride));
  }

  // Binds the axes, and returns the block that sees one element. A step's number has a digit for
  // each axis or its tiles, and then one for the place within each tile.
  Block* walk(Block* block, std::span<const Axis> axes, char kind, const Portion& portion,
              int64_t width) {
    const auto width_at = [&](size_t dim) { return dim + 1 == axes.size() ? width : 1; };
    std::vector<Register> bases(axes.size());
    for (size_t dim = 0; dim < axes.size(); ++dim) {
      Register length = nest_.index(axes[dim].extent);
      if (axes[dim].tile > 0) {
        const Register tile = tiles_.size(kind, dim, axes[dim].tile);
        bases[dim] = tiles_.count(std::exchange(length, tile), tile);
      }
      (axes[dim].tile > 0 ? bases.emplace_back() : bases[dim]) =
          width_at(dim) == 1 ? length
                             : nest_.integers(Opcode::divide, length, nest_.integer(width));
    }
    const std::vector<Register> digits =
        digits_of(open_steps(block, bases, steps_over(axes, width), portion), bases);
    std::vector<Register> coordinates(axes.size());
    size_t within = axes.size();
    for (size_t dim = 0; dim < axes.size(); ++dim) {
      const Axis& axis = axes[dim];
      coordinates[dim] = times(digits[axis.tile > 0 ? within++ : dim], width_at(dim));
      if (axis.tile > 0) {
        coordinates[dim] = plus(times(digits[dim], axis.tile), coordinates[dim]);
        block = nest_.open(
            block, nest_.integers(Opcode::less, coordinates[dim], nest_.index(axis.extent)));
      }
    }
    for (size_t dim = 0; dim < axes.size(); ++dim) {
      nest_.bind(axes[dim].symbol, nest_.pinned(coordinates[dim], block));
    }
    if (width > 1) {
      const Register start = nest_.axis(axes.back().symbol);
      block = nest_.open(block, nest_.integer(width));
      block->loop.unroll = width;
      vector_walks_.push_back({axes.back(), start, block});
      nest_.bind(axes.back().symbol, plus(start, block->loop.index));
    }
    return block;
  }

  // Where the vector starts that an access is part of; -1 if it is part of none.
  Register vector_position(const Size& position, const VectorWalk& along) {
    return is_aligned_along(position, along.axis, true)
               ? plus(nest_.index(position - Size::of(along.axis.symbol)), along.start)
               : -1;
  }

  Register load(const Operation& operation) {
    for (const VectorWalk& along : vector_walks_) {
      const Register start =
          walks_along(operation, along.axis) ? vector_position(operation.size, along) : -1;
      if (start >= 0) {
        const Loop& elements = along.elements->loop;
        const Register vector = nest_.emit(Opcode::load_vector, operation.type,
                                           {start, elements.extent, -1}, operation.immediate);
        return nest_.emit(Opcode::get_element, operation.type, {vector, elements.index, -1});
      }
    }
    const Register shift = value(operation.operands[0]);
    const Register position = nest_.index(operation.size);
    return nest_.emit(Opcode::load, operation.type,
                      {shift < 0 ? position : plus(position, shift), -1, -1}, operation.immediate);
  }

  // Leaves `block` at the innermost one that is still open.
  void store(Block*& block, Register stored) {
    const DType dtype = compute_.dtype;
    const auto add = [&](Opcode opcode, Register result, std::array<Register, 3> operands) {
      block->loop.body.emplace_back(Instruction{opcode, dtype, result, operands, compute_.buffer});
    };
    const Register start =
        own_width_ > 1 ? vector_position(compute_.position, vector_walks_.front()) : -1;
    if (start < 0) {
      add(Opcode::store, -1, {nest_.index(compute_.position), stored, -1});
      return;
    }
    Block* const elements = block;
    const Register width = elements->loop.extent;
    const Register vector = nest_.new_register(dtype, elements->parent);
    add(Opcode::set_element, -1, {vector, elements->loop.index, stored});
    block = elements->parent;
    add(Opcode::new_vector, vector, {width, -1, -1});
    LoopNest::close(elements, block);
    add(Opcode::store_vector, -1, {start, vector, -1});
  }

  // Each lane folds its portion of the terms, and then all get the fold of those.
  Register reduction(OperationId id) {
    const Operation& operation = compute_.formula.operations[id];
    const Register start = value(operation.operands[1]);
    const Register own = nest_.new_register(operation.type, home_);
    home_->loop.body.emplace_back(
        Instruction{Opcode::assign, operation.type, own, {start, -1, -1}});
    Portion portion{lane_, shape_.lanes};
    if (part_.shares > 1 && id == compute_.formula.result) {
      portion = {plus(times(nest_.axis(compute_.axes[0].symbol), shape_.lanes), lane_),
                 shape_.lanes * part_.shares};
    }
    Block* inner = walk(home_, operation.axes, 'R', portion, width_for(operation.axes, false));
    const Register term = value(operation.operands[0]);
    inner->loop.body.emplace_back(Instruction{
        static_cast<Opcode>(operation.immediate), operation.type, own, {own, term, -1}});
    LoopNest::close(inner, home_);
    const Register distance = nest_.integer(shape_.rows_adjacent ? rows_in_block() : 1);
    return nest_.emit(Opcode::combine_lanes, operation.type,
                      {own, nest_.integer(shape_.lanes), distance}, operation.immediate);
  }

  Register value(OperationId id) {
    if (id < 0 || values_[id] >= 0) {
      return id < 0 ? -1 : values_[id];
    }
    const Operation& operation = compute_.formula.operations[id];
    switch (operation.opcode) {
      case Opcode::size:
        return values_[id] = nest_.index(operation.size);
      case Opcode::load:
        return values_[id] = load(operation);
      case Opcode::reduce:
        return values_[id] = reduction(id);
      default:
        const auto [x, y, z] = operation.operands;
        return values_[id] = nest_.emit(operation.opcode, operation.type,
                                        {value(x), value(y), value(z)}, operation.immediate);
    }
  }

  const Part& part_;
  const Compute& compute_;
  const Shape& shape_;
  std::span<const Axis> own_axes_;  // Those after the row's.
  std::vector<Axis> all_axes_;
  LoopNest& nest_;
  Tiles tiles_;
  Hints hints_;
  ThreadKernel& result_;
  Register thread_;
  int64_t own_width_;
  std::vector<Register> values_;  // By operation.
  Block* home_ = nullptr;
  Register lane_ = -1;
  std::deque<VectorWalk> vector_walks_;
};

}  // namespace

ThreadKernel build_thread_kernel(std::span<const Part> parts, Hints hints, Faults faults) {
  ThreadKernel result{.threads = parts.front().shape.threads};
  LoopNest nest;
  const Register block = nest.emit(Opcode::block_index, DType::int64, {-1, -1, -1});
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_combo = parts.size() > 1;
    PartBuilder builder(parts[i], nest,
                        Tiles(nest, is_combo ? std::optional(i) : std::nullopt, faults), hints,
                        result);
    const Size first = std::exchange(result.blocks, result.blocks + builder.blocks());
    Block* home = nest.root();
    Register number = block;
    if (is_combo) {
      const Register start = nest.index(first);
      const Register reached = nest.integers(Opcode::less_equal, start, block);
      const Register within = nest.integers(Opcode::less, block, nest.index(result.blocks));
      home = nest.open(home, nest.integers(Opcode::bit_and, reached, within));
      number = nest.pinned(nest.integers(Opcode::subtract, block, start), home);
    }
    builder.build(home, number);
    LoopNest::close(home, nest.root());
  }
  result.kernel = nest.finish();
  return result;
}

}  // namespace skew::compiler::cuda
