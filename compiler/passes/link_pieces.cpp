#include <set>
#include <stdexcept>

#include "base/algorithm.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {

void link_pieces(Program& program, const Settings& /*settings*/) {
  if (program.pieces.size() == 1) {
    return;
  }
  std::set<Symbol> earlier_symbols;
  std::set<BufferId> earlier_buffers;
  for (const Piece& piece : program.pieces) {
    std::set<Symbol> hidden_symbols = earlier_symbols;
    std::set<BufferId> hidden_buffers = earlier_buffers;
    std::erase_if(hidden_symbols, [&](Symbol symbol) { return contains(piece.symbols, symbol); });
    for (const Handover& taken : piece.takes) {
      hidden_buffers.erase(taken.view.buffer);
    }
    const SizeVisitor check_size = [&](const Size& size) {
      if (any_symbol(size, [&](Symbol symbol) { return hidden_symbols.contains(symbol); })) {
        throw std::logic_error("a piece uses a symbol that does not exist in it");
      }
    };
    for (const Step& step : piece.steps) {
      for_each_size(program, step, check_size);
      if (std::ranges::any_of(buffers_read(step),
                              [&](BufferId buffer) { return hidden_buffers.contains(buffer); })) {
        throw std::logic_error("a piece reads a buffer that it was not handed");
      }
      for (const BufferId buffer : buffers_written(step)) {
        earlier_buffers.insert(buffer);
      }
      if (const std::optional<Symbol> symbol = symbol_bound_by(step)) {
        earlier_symbols.insert(*symbol);
      }
    }
  }
}

}  // namespace skew::compiler
