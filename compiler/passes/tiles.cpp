#include "compiler/passes/tiles.h"

namespace skew::compiler {

Register Tiles::size(char kind, size_t dim, int64_t tile) {
  const auto [known, is_new] = declared_.try_emplace({kind, dim, tile});
  if (is_new) {
    std::string name = formatted("{}{}_BLOCK{}", kind, dim, tile);
    if (part_) {
      const bool by_part_alone = kind == 'R' && faults_[Fault::combo_block_names];
      name = formatted("{}_{}", by_part_alone ? "R_BLOCK" : name, *part_);
    }
    known->second = nest_.block_size(std::move(name), tile);
  }
  return known->second;
}

Register Tiles::count(Register extent, Register size) {
  const Register one = nest_.integer(1);
  const Register last =
      faults_[Fault::vector_tail]
          ? nest_.integers(Opcode::maximum, nest_.integers(Opcode::subtract, extent, size),
                           nest_.integer(0))
          : nest_.integers(Opcode::subtract, extent, one);
  return nest_.integers(Opcode::add, nest_.integers(Opcode::divide, last, size), one);
}

}  // namespace skew::compiler
