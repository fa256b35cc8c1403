#include <algorithm>
#include <map>

#include "base/algorithm.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

class Handovers {
 public:
  Handovers(Program& program, const Settings& settings)
      : program_(program),
        settings_(settings),
        is_result_(outliving_buffers(program, program.pieces[0])) {}

  void connect(Piece& piece) {
    std::vector<BufferId> needed;
    for (const Step& step : piece.steps) {
      append(needed, buffers_read(step));
    }
    sort_unique(needed);
    for (const BufferId buffer : needed) {
      if (makers_.contains(buffer)) {
        take(piece, buffer);
      }
    }
    take_symbols(piece);
    for (const Step& step : piece.steps) {
      for (const BufferId buffer : buffers_written(step)) {
        makers_[buffer] = &piece;
      }
      if (const std::optional<Symbol> symbol = symbol_bound_by(step)) {
        bound_.push_back(*symbol);
      }
    }
  }

 private:
  // The caller is promised eager's layout. A later piece can work with any.
  View report(BufferId name) {
    const Buffer& buffer = program_.buffers[name];
    View view = is_result_[name] ? buffer.whole : buffer.stand_in.value_or(buffer.whole);
    std::vector<Handover>& gives = makers_.at(name)->gives;
    if (std::ranges::find(gives, name, &Handover::name) == gives.end()) {
      gives.push_back({name, view});
    }
    return view;
  }

  void take(Piece& piece, BufferId name) {
    const View reported = report(name);
    const bool stale = settings_.faults[Fault::piece_stale_strides];
    piece.takes.push_back({name, stale ? program_.buffers[name].whole : reported});
    if (piece.takes.back().view.buffer != name) {
      restore_layout(piece, name);
    }
  }

  // The kernel that copies a buffer from its stand-in runs in the taker, where it usually fuses
  // away.
  void restore_layout(Piece& piece, BufferId name) {
    const auto fills = [&](const Step& step) { return contains(buffers_written(step), name); };
    insert_at(piece.steps, 0, *std::ranges::find_if(makers_.at(name)->steps, fills));
    const auto own = static_cast<BufferId>(program_.buffers.size());
    program_.buffers.push_back(Buffer(program_.buffers[name]));
    program_.buffers[own].whole.buffer = own;
    Renaming renaming(program_);
    renaming.set(name, own);
    for (Step& step : piece.steps) {
      renaming.apply(step);
    }
  }

  // `place_checks` has already asked for those of the checks.
  void take_symbols(Piece& piece) const {
    const SizeVisitor need = [&](const Size& size) {
      for (const Symbol symbol : bound_) {
        if (mentions(size, symbol)) {
          piece.symbols.push_back(symbol);
        }
      }
    };
    for (const Handover& taken : piece.takes) {
      for_each_size(taken.view.layout, need);
    }
    for (const Step& step : piece.steps) {
      if (!bound_.empty() && !std::holds_alternative<Assertion>(step.action)) {
        for_each_size(program_, step, need);
      }
    }
    sort_unique(piece.symbols);
  }

  Program& program_;
  const Settings& settings_;
  std::vector<bool> is_result_;
  std::map<BufferId, Piece*> makers_;
  std::vector<Symbol> bound_;  // By earlier pieces.
};

}  // namespace

void hand_over(Program& program, const Settings& settings) {
  if (program.pieces.size() > 1) {
    Handovers handovers(program, settings);
    for (Piece& piece : program.pieces) {
      handovers.connect(piece);
    }
  }
}

}  // namespace skew::compiler
