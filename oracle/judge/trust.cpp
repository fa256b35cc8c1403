#include "oracle/judge/trust.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/draws.h"
#include "oracle/judge/open_gradients.h"

namespace skew {

const Trust::Part& Trust::in(const Slot& slot) const {
  const std::vector<Part>& values = slot.is_input() ? inputs : outputs;
  const std::vector<Part>& parts = slot.is_gradient() ? gradients : values;
  return slot.index < parts.size() ? parts[slot.index] : otherwise;
}

Trust trust_in(Case single, Draws draws) {
  CallAudit whole = audit_call(single, single.calls[0], draws);
  if (whole.unrolled) {
    single = *whole.unrolled;
  }
  const Audit& audit = whole.audit;
  const auto has_rounded = [&](bool Traits::* trait) {
    return contains(whole.nodes, Quality::rounded) &&
           std::ranges::any_of(single.graph.nodes,
                               [&](const Node& node) { return node.op->traits.*trait; });
  };
  Trust trust{.jumps = has_rounded(&Traits::discontinuous),
              .counts = has_rounded(&Traits::data_dependent)};
  if (draws == Draws::open && may_draw(single.graph)) {
    trust.otherwise.open_cause = random_numbers;
  } else if (contains(whole.nodes, Quality::unspecified)) {
    trust.otherwise.open_cause = "values that PyTorch leaves open";
  }
  // The audit ran on this process's LibTorch, which may have raised where the target's did not.
  if (!whole.error && !whole.undefined) {
    const auto part_for = [&](const std::string& name) {
      return Trust::Part{audit.quality_of(name) == Quality::exact, audit.open_cause_of(name)};
    };
    trust.outputs = mapped(single.graph.outputs, part_for);
    trust.inputs = mapped(single.inputs, [&](const Input& input) {
      const auto legible = audit.legible_as(input.name);
      return legible ? Trust::Part{legible->second == Quality::exact, "", legible->first}
                     : part_for(input.name);
    });
    if (single.calls[0].backward && !trust.otherwise.open_cause.empty()) {
      trust.gradients = mapped(causes_of_open_gradients(single, draws), [](std::string_view cause) {
        return Trust::Part{.open_cause = cause};
      });
    }
  }
  trust.audited =
      std::make_shared<Trust::Audited>(Trust::Audited{std::move(single), std::move(whole)});
  return trust;
}

}  // namespace skew
