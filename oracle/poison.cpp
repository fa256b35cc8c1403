#include "oracle/poison.h"

#include <malloc.h>

namespace skew {
namespace {

std::optional<uint8_t>& current_fill() {
  static std::optional<uint8_t> fill;
  return fill;
}

// glibc fills with the complement of the lowest byte, and takes zero to mean "off".
void set_fill(std::optional<uint8_t> fill) {
  current_fill() = fill;
  mallopt(M_PERTURB, fill ? 0x1ff - *fill : 0);
}

}  // namespace

Poison::Poison(uint8_t fill) : outer_(current_fill()) {
  set_fill(fill);
}

Poison::~Poison() {
  set_fill(outer_);
}

std::optional<uint8_t> Poison::fill() {
  return current_fill();
}

}  // namespace skew
