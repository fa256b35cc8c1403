// The steps that remove calls, outputs, options and nodes.
#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/case/regions.h"
#include "graph/run/audit.h"
#include "oracle/reduce/steps.h"
#include "oracle/stand_in.h"

namespace skew {
namespace {

template <typename Item>
void erase_run(std::vector<Item>& items, size_t begin, size_t end) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(begin),
              items.begin() + static_cast<std::ptrdiff_t>(end));
}

// With one call left, its variations of the inputs are the inputs.
void absorb_variations(Case& test) {
  if (test.calls.size() == 1) {
    for (Input& input : test.inputs) {
      input.spec = TensorSpec(test.calls[0].spec_of(input));
    }
    test.calls[0].inputs.clear();
  }
}

void drop_undefined_outputs(Case& test) {
  const NameSet defined = defined_names(test);
  std::erase_if(test.graph.outputs,
                [&](const std::string& name) { return !defined.contains(name); });
}

// The last node that is left gives outputs too. A construct is kept whole.
void end_after(Case& test, size_t count) {
  size_t end = 0;
  while (end < count) {
    end = position_after(test.graph.nodes, end);
  }
  test.graph.nodes.resize(end);
  drop_undefined_outputs(test);
  for (const std::string& result : test.graph.nodes.back().results) {
    if (!contains(test.graph.outputs, result)) {
      test.graph.outputs.push_back(result);
    }
  }
}

Node stand_in_for(const Operator& op, const std::string& operand) {
  if (op.mutates()) {
    return write_stand_in_on(operand);
  }
  return op.returns_view ? view_stand_in_on(operand) : stand_in_on(operand);
}

// Of several results, the stand-in takes over one. That is well formed if no other is used.
void replace_operator(Search& search, size_t index) {
  const Node node = search.best().graph.nodes[index];
  const Operator& op = *node.op;
  const bool makes_tensors = !op.results.empty() && op.results[0].base == BaseType::tensor;
  if (is_marker(op.kind) || (!makes_tensors && op.kind != OperatorKind::user_kernel)) {
    return;
  }
  for (const std::string& operand : op.mutates() ? written_names(node) : operand_names(node)) {
    for (size_t kept = 0; kept < std::max<size_t>(node.results.size(), 1); ++kept) {
      Node stand_in = stand_in_for(op, operand);
      stand_in.results = node.results.size() > 1 ? std::vector{node.results[kept]} : node.results;
      if (search.attempt([&](Case& test) { test.graph.nodes[index] = stand_in; })) {
        return;
      }
    }
  }
}

}  // namespace

void keep_only(Search& search, size_t call, const std::string& output) {
  const auto keep_output = [&](Case& test) {
    if (contains(test.graph.outputs, output)) {
      test.graph.outputs = {output};
    }
  };
  const auto keep_both = [&](Case& test) {
    keep_output(test);
    test.calls = {Call(test.calls.at(call))};
    absorb_variations(test);
  };
  if (!search.attempt(keep_both)) {
    search.attempt(keep_output);
  }
}

void drop_calls(Search& search) {
  // A later call often fails only because the sizes are dynamic by then.
  for (const bool dynamic : {false, true}) {
    search.remove_in_runs([](const Case& test) { return test.calls.size(); },
                          [&](Case& test, size_t begin, size_t end) {
                            erase_run(test.calls, begin, end);
                            absorb_variations(test);
                            test.dynamism = dynamic ? Dynamism::dynamic : test.dynamism;
                          });
  }
  search.attempt(absorb_variations);
}

void drop_outputs(Search& search) {
  search.remove_in_runs(
      [](const Case& test) { return test.graph.outputs.size(); },
      [](Case& test, size_t begin, size_t end) { erase_run(test.graph.outputs, begin, end); });
}

void drop_all_options(Search& search) {
  search.attempt([](Case& test) { test.options.clear(); });
}

void drop_options(Search& search) {
  for (const auto& option : Options(search.best().options)) {
    search.attempt([&](Case& test) { test.options.erase(option.first); });
  }
  search.attempt([](Case& test) { test.dynamism = Dynamism::automatic; });
  for (size_t i = 0; i < search.best().inputs.size(); ++i) {
    search.attempt([&](Case& test) { test.inputs[i].dims.clear(); });
  }
  for (size_t i = 0; i < search.best().inputs.size(); ++i) {
    search.attempt([&](Case& test) { test.inputs[i].role = Role::argument; });
  }
  for (size_t i = 0; i < search.best().calls.size(); ++i) {
    search.attempt([&](Case& test) {
      test.calls[i].backward = false;
      test.calls[i].training = {};
    });
    search.attempt([&](Case& test) { test.calls[i].grad = true; });
  }
}

void cut_tail(Search& search) {
  const auto size = [&] { return search.best().graph.nodes.size(); };
  for (size_t cut = size() / 2; cut > 0; cut /= 2) {
    while (cut < size() && search.attempt([&](Case& test) { end_after(test, size() - cut); })) {
    }
  }
}

void isolate_nodes(Search& search) {
  for (size_t count = 1; count <= search.best().graph.nodes.size(); ++count) {
    search.attempt([&](Case& test) {
      test.graph.outputs.clear();
      end_after(test, count);
    });
  }
}

void remove_nodes(Search& search) {
  search.remove_in_runs([](const Case& test) { return test.graph.nodes.size(); },
                        [](Case& test, size_t begin, size_t end) {
                          erase_run(test.graph.nodes, begin, end);
                          drop_undefined_outputs(test);
                        });
}

void bypass_nodes(Search& search) {
  for (size_t i = search.best().graph.nodes.size(); i-- > 0;) {
    if (i >= search.best().graph.nodes.size()) {
      continue;
    }
    const Node node = search.best().graph.nodes[i];
    for (const std::string& operand :
         is_marker(node.op->kind) ? std::vector<std::string>() : operand_names(node)) {
      const auto bypass = [&](Case& test) {
        erase_at(test.graph.nodes, i);
        for (const std::string& result : node.results) {
          replace_uses(test.graph, result, Expr::named(operand));
        }
      };
      if (search.attempt(bypass)) {
        break;
      }
    }
  }
}

void replace_operators(Search& search) {
  for (size_t i = 0; i < search.best().graph.nodes.size(); ++i) {
    replace_operator(search, i);
  }
}

}  // namespace skew
