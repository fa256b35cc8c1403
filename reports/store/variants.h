// One cause, one finding: failures that the same cure mends stand beneath the one that matters
// most.
#pragma once

#include "reports/store/finding.h"

namespace skew {

bool have_one_cause(const Finding& left, const Finding& right);

// Whether it is graver, or as grave and more ordinary. Such a failure is news, and no variant.
bool outweighs(const Finding& found, const Finding& other);

// The finding that it is a variant of, or null.
const Finding* head_for(const Finding& found, const std::vector<Finding>& known);

FindingVariant as_variant(const Finding& found);

// Lists `found` and its own variants beneath `head`, as far as there is room. Returns the files
// that the head's folder then needs, from among `files`, which are those of `found`.
Files adopt(Finding& head, const Finding& found, const Files& files);

}  // namespace skew
