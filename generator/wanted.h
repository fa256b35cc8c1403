// Cases that are about chosen operators, for testing a change to how they are compiled.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "generator/menu.h"
#include "graph/case/case.h"

namespace skew {

class Builder;
class Stepper;

struct WantedOperator {
  // `given` may name an overload. Throws an InputError if no rule makes it, or the menu rules it
  // out.
  WantedOperator(std::string_view given, const Menu& menu);
  explicit WantedOperator(const Menu::Entry& entry);

  bool is_in(const Graph& graph) const;

  std::string name;
  std::vector<Menu::Entry> entries;  // Its in-place twin's too.
};

// Many uses of each, mostly on new inputs of any dtype, with now and then another node around one.
void grow_around(std::span<const WantedOperator> wanted, Builder& builder, Stepper& stepper);

}  // namespace skew
