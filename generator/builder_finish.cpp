// The part of builder.h that chooses the outputs, and says what the finished case exercises.
#include "base/algorithm.h"
#include "generator/builder.h"
#include "graph/case/edit.h"
#include "graph/value/strides.h"

namespace skew {

bool Builder::has_real_data(const Audit& audit) const {
  bool inexact = false;
  for (const std::string& name : test_.graph.outputs) {
    if (const auto* tensor = audit.scope().at(name).get<Tensor>()) {
      if (tensor->numel() == 0 || !is_finite(*tensor)) {
        return false;
      }
      inexact =
          inexact || (!is_integral(tensor->dtype()) && audit.quality_of(name) == Quality::rounded);
    }
  }
  return inexact;
}

void Builder::describe(Generated& generated) const {
  generated.features = notes_;
  const auto note = [&](bool present, const char* feature) {
    if (present && !contains(generated.features, feature)) {
      generated.features.emplace_back(feature);
    }
  };
  for (size_t call = 0; call < call_count(); ++call) {
    note(alive_[call] && !contains(generated.features, "real_data") && has_real_data(audits_[call]),
         "real_data");
    const Scope& scope = audits_[call].scope();
    for (const Item& item : items_) {
      const auto found = scope.find(item.name);
      const auto* tensor = found == scope.end() ? nullptr : found->second.get<Tensor>();
      if (tensor != nullptr && (item.used || !item.is_input) && (alive_[call] || item.is_input)) {
        generated.dtypes.push_back(tensor->dtype());
        note(tensor->numel() == 0, "empty");
        note(tensor->rank() == 0, "zero_dim");
        note(tensor->numel() > options_.most_elements, "large");
        note(has(Feature::huge_sizes), "huge");
      }
    }
  }
  sort_unique(generated.dtypes);
}

Generated Builder::finish() {
  for (const Item& item : items_) {
    const bool leaf = !item.used && !item.is_input;
    // A compiler may drop an error that nothing depends on.
    if (leaf || contains(raising_, item.name) || choices_.percent(item.is_input ? 2 : 10)) {
      test_.graph.outputs.push_back(item.name);
    }
  }
  Generated generated;
  describe(generated);
  remove_unused_inputs(test_);
  generated.test = std::move(test_);
  return generated;
}

}  // namespace skew
