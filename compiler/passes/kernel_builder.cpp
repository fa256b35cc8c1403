#include "compiler/passes/kernel_builder.h"

#include <algorithm>

#include "base/algorithm.h"
#include "compiler/passes/tiles.h"

namespace skew::compiler {
namespace {

// The loop that the parts of a combo kernel share. Its extent grows as they join.
struct Dispatch {
  Block* block = nullptr;
  size_t parts = 0;
};

// An axis's loop once its tile is chosen: `length` steps from `start`, or from 0 if that is -1.
struct Stretch {
  Register start = -1;
  Register length = -1;
};

class PartBuilder {
 public:
  PartBuilder(const Compute& compute, LoopNest& nest, Dispatch& dispatch, Faults faults)
      : compute_(compute),
        nest_(nest),
        dispatch_(dispatch),
        tiles_(nest, dispatch.block != nullptr ? std::optional(dispatch.parts) : std::nullopt,
               faults),
        values_(compute.formula.operations.size(), -1) {}

  void build() {
    Block* outer = dispatch_.block != nullptr ? dispatch_.block : nest_.root();
    Block* inner = outer;
    const auto plain = std::ranges::find_if(compute_.axes, &Axis::tile) - compute_.axes.begin();
    const std::span axes(compute_.axes);
    for (const std::span<const Axis> group : {axes.first(plain), axes.subspan(plain)}) {
      const std::vector<Stretch> stretches = open_tiles(inner, group, 'X');
      open_points(inner, group, stretches);
    }
    if (inner == dispatch_.block) {
      enter(inner, nest_.integer(1));
    }
    const std::array operands{nest_.index(compute_.position), value(compute_.formula.result), -1};
    inner->loop.body.emplace_back(
        Instruction{Opcode::store, compute_.dtype, -1, operands, compute_.buffer});
    LoopNest::close(inner, outer);
    ++dispatch_.parts;
  }

 private:
  // Opens a loop, and returns its index. Right below the dispatch it is a branch instead, which the
  // next `extent` blocks take.
  Register enter(Block*& block, Register extent) {
    if (block != dispatch_.block) {
      block = nest_.open(block, extent);
      return block->loop.index;
    }
    Loop& blocks = block->loop;
    const Register own = nest_.integers(Opcode::subtract, blocks.index, blocks.extent);
    const Register reached = nest_.integers(Opcode::less_equal, blocks.extent, blocks.index);
    blocks.extent = nest_.integers(Opcode::add, blocks.extent, extent);
    block = nest_.open(
        block, nest_.integers(Opcode::bit_and, reached, nest_.integers(Opcode::less, own, extent)));
    return nest_.pinned(own, block);
  }

  std::vector<Stretch> open_tiles(Block*& block, std::span<const Axis> axes, char kind) {
    return mapped(axes, [&](const Axis& axis) -> Stretch {
      const Register extent = nest_.index(axis.extent);
      if (axis.tile == 0) {
        return {.length = extent};
      }
      const Register tile = tiles_.size(kind, &axis - axes.data(), axis.tile);
      const Register count = tiles_.count(extent, tile);
      const Register start = nest_.integers(Opcode::multiply, enter(block, count), tile);
      return {start, nest_.integers(Opcode::minimum, tile,
                                    nest_.integers(Opcode::subtract, extent, start))};
    });
  }

  void open_points(Block*& block, std::span<const Axis> axes,
                   const std::vector<Stretch>& stretches) {
    for (size_t i = 0; i < axes.size(); ++i) {
      const auto [start, length] = stretches[i];
      const Register step = enter(block, length);
      nest_.bind(axes[i].symbol, start < 0 ? step : nest_.integers(Opcode::add, start, step));
    }
  }

  // The innermost of the kernel's own loops that an operation depends on.
  Block* outer_home(OperationId last) {
    const std::vector<Operation>& operations = compute_.formula.operations;
    std::vector<bool> needed(last + 1);
    needed[last] = true;
    Block* home = nest_.root();
    for (OperationId id = last; id >= 0; --id) {
      for (const OperationId operand : operations[id].operands) {
        if (needed[id] && operand >= 0) {
          needed[operand] = true;
        }
      }
      for (const Axis& axis : compute_.axes) {
        if (needed[id] && mentions(operations[id].size, axis.symbol)) {
          home = LoopNest::deeper(home, nest_.home_of(nest_.axis(axis.symbol)));
        }
      }
    }
    return home;
  }

  // A tiled reduction folds each tile by itself, and then the tiles.
  Register reduction(OperationId id) {
    const Operation& operation = compute_.formula.operations[id];
    const Register start = value(operation.operands[1]);
    const auto begin = [&](Block* block) {
      const Register total = nest_.new_register(operation.type, block);
      block->loop.body.emplace_back(
          Instruction{Opcode::assign, operation.type, total, {start, -1, -1}});
      return total;
    };
    const auto fold = [&](Block* block, Register total, Register term) {
      block->loop.body.emplace_back(Instruction{
          static_cast<Opcode>(operation.immediate), operation.type, total, {total, term, -1}});
    };
    Block* const home = outer_home(id);
    const Register total = begin(home);
    Block* tile = home;
    const std::vector<Stretch> stretches = open_tiles(tile, operation.axes, 'R');
    const Register partial = tile == home ? total : begin(tile);
    Block* inner = tile;
    open_points(inner, operation.axes, stretches);
    fold(inner, partial, value(operation.operands[0]));
    LoopNest::close(inner, tile);
    if (tile != home) {
      fold(tile, total, partial);
      LoopNest::close(tile, home);
    }
    return total;
  }

  Register value(OperationId id) {
    if (id < 0 || values_[id] >= 0) {
      return id < 0 ? -1 : values_[id];
    }
    const Operation& operation = compute_.formula.operations[id];
    if (operation.opcode == Opcode::reduce || operation.opcode == Opcode::size) {
      return values_[id] =
                 operation.opcode == Opcode::size ? nest_.index(operation.size) : reduction(id);
    }
    std::array operands{value(operation.operands[0]), value(operation.operands[1]),
                        value(operation.operands[2])};
    if (operation.opcode == Opcode::load) {
      const Register position = nest_.index(operation.size);
      operands[0] = operands[0] < 0 ? position : nest_.integers(Opcode::add, position, operands[0]);
    }
    return values_[id] =
               nest_.emit(operation.opcode, operation.type, operands, operation.immediate);
  }

  const Compute& compute_;
  LoopNest& nest_;
  Dispatch& dispatch_;
  Tiles tiles_;
  std::vector<Register> values_;  // By operation.
};

}  // namespace

Kernel build_kernel(std::span<const Compute> parts, Faults faults) {
  LoopNest nest;
  Dispatch dispatch{parts.size() > 1 ? nest.open(nest.root(), nest.integer(0)) : nullptr};
  for (const Compute& part : parts) {
    PartBuilder(part, nest, dispatch, faults).build();
  }
  if (dispatch.block != nullptr) {
    LoopNest::close(dispatch.block, nest.root());
  }
  return nest.finish();
}

}  // namespace skew::compiler
