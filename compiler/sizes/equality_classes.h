// Sets of size expressions that runtime checks have made equal: a union-find structure.
#pragma once

#include <vector>

#include "compiler/faults.h"
#include "compiler/sizes/size.h"

namespace skew::compiler {

class EqualityClasses {
 public:
  explicit EqualityClasses(Faults faults = {}) : faults_(faults) {}

  void join(const Size& left, const Size& right);

  // Those with more than one member, oldest first. Each starts with a bare symbol if it has one.
  std::vector<Sizes> classes() const;

 private:
  size_t entry_of(const Size& size);
  size_t root_of(size_t entry) const;

  Faults faults_;
  Sizes members_;
  std::vector<size_t> parents_;
};

}  // namespace skew::compiler
