// Before a run fuzzes, it checks again the cases of its history and of its folder's earlier runs.
// That tells a finding that is fixed from one that merely did not come up, and from a new one with
// the same signature, and shows a regression without waiting for luck.
#pragma once

#include <functional>

#include "fuzz/campaign/ledger.h"

namespace skew {

void recheck_history(const Campaign& campaign, Ledger& ledger, StatusLine& status,
                     const std::function<bool()>& should_stop);

// The same for the bugs of skew's own corpus, within a small share of the campaign's budget.
void recheck_shipped(const Campaign& campaign, Ledger& ledger, StatusLine& status,
                     const std::function<bool()>& should_stop);

}  // namespace skew
