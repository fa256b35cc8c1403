// For tests of campaigns.
#pragma once

#include "targets/selection.h"

namespace skew::tests {

// The built-in compiler's place in a campaign, taken by another target.
template <typename Make>
Selection standing_in(const Make& make) {
  Selection selection{.backend = "interp"};
  Descriptor descriptor = selection.descriptor();
  descriptor.start = [make](auto&&...) { return make(); };
  selection.own = std::make_shared<Descriptor>(descriptor);
  return selection;
}

}  // namespace skew::tests
