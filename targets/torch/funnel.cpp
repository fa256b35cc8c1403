#include "targets/torch/funnel.h"

#include <algorithm>

#include "graph/case/edit.h"
#include "graph/print/python_compile.h"
#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "oracle/signature.h"

namespace skew {
namespace {

// Each does what those before it do, and more.
constexpr std::array<std::string_view, 4> ladder{"eager", "aot_eager", "aot_eager_decomp_partition",
                                                 "inductor"};

std::span<const std::string_view> stages_below(std::string_view target) {
  if (route_of(target) == Route::meta) {
    return {};
  }
  if (route_of(target) != Route::backend) {
    return ladder;
  }
  // Of another backend, all that is known is that Dynamo feeds it.
  const auto* rung = std::ranges::find(ladder, target);
  return {ladder.begin(), rung == ladder.end() ? ladder.begin() + 1 : rung};
}

bool fails_alike(const Outcome& left, const Outcome& right) {
  return left.verdict == right.verdict &&
         normalised_message(left.cause) == normalised_message(right.cause);
}

// Adds the node and returns its result as an output, if the case then still runs and is defined.
void try_consumer(Case& test, std::string_view op, Exprs arguments) {
  NameSet taken = defined_names(test);
  Case longer = test;
  Node node = make_node(operator_named(op), std::move(arguments));
  node.results = {fresh_name("use", taken)};
  longer.graph.outputs.push_back(node.results.front());
  longer.graph.nodes.push_back(std::move(node));
  const CallAudit audit = audit_call(longer, longer.calls.front());
  if (!audit.error && !audit.undefined && !audit.audit.read_outside_argument()) {
    test = std::move(longer);
  }
}

}  // namespace

Scrutiny scrutiny_for(const Outcome& outcome) {
  const bool needs_kernels =
      outcome.verdict == Verdict::crash || outcome.verdict == Verdict::hang ||
      outcome.verdict == Verdict::missing_error || outcome.focus.aspect == Focus::Aspect::values;
  return needs_kernels ? Scrutiny::full : Scrutiny::layouts;
}

Blame blame_stage(const TorchTarget& target, const Case& failing, const Outcome& outcome) {
  return blame_stage(target, outcome, [&](const std::string& name) {
    TorchTarget cheaper(target, name);
    return check(cheaper, failing);
  });
}

Blame blame_stage(const TorchTarget& target, const Outcome& outcome,
                  const std::function<Outcome(const std::string&)>& check_on) {
  Blame blame{.stage = target.stage(), .target = target.settings().target, .outcome = outcome};
  for (const std::string_view name : stages_below(target.settings().target)) {
    const TorchTarget cheaper(target, std::string(name));
    Outcome found = check_on(std::string(name));
    blame.ablation.emplace_back(name, found.verdict);
    if (fails_alike(found, outcome)) {
      blame = {cheaper.stage(), std::string(name), std::move(found), blame.ablation};
      break;
    }
  }
  blame.ablation.emplace_back(target.settings().target, outcome.verdict);
  return blame;
}

std::optional<Case> promoted_to_inductor(const Case& hit, const Outcome& outcome) {
  const std::string& name = outcome.focus.result;
  Case test = hit;
  std::vector<Node>& nodes = test.graph.nodes;
  const auto producer =
      std::ranges::find_if(nodes, [&](const Node& node) { return contains(node.results, name); });
  if (name.empty() || producer == nodes.end()) {
    return std::nullopt;
  }
  nodes.erase(producer + 1, nodes.end());
  test.graph.outputs.clear();
  // The prediction was made for these sizes, and the result must not be an output: Inductor would
  // then copy it into the predicted layout.
  test.calls = {hit.calls.at(outcome.call)};
  test.dynamism = Dynamism::automatic;
  for (Input& input : test.inputs) {
    input.dims.clear();
  }
  const Expr result = Expr::named(name);
  try_consumer(test, "mul.Tensor", {result, result});
  try_consumer(test, "as_strided",
               {result, Expr::list({Expr(Form::numel, {result})}), Expr::list(Exprs{1})});
  if (test.graph.outputs.empty()) {
    test.graph.outputs = {name};
  }
  remove_dead_nodes(test.graph);
  remove_unused_inputs(test);
  return test;
}

Case with_piece_boundary(Case test) {
  if (!contains(operator_names(test.graph), "boundary")) {
    insert_at(test.graph.nodes, test.graph.nodes.size() / 2,
              make_node(operator_named("boundary"), {}));
  }
  return test;
}

}  // namespace skew
