// The steps that take constructs apart.
#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/case/regions.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

// What its regions' parameters hold at first. A scan's rows come from nodes that it adds.
Exprs first_values(const Node& begin, NameSet& taken, std::vector<Node>& before) {
  const auto add = [&](std::string_view op, Exprs arguments, NamedArguments named = {}) {
    before.push_back(make_node(operator_named(op), std::move(arguments), std::move(named)));
    before.back().results = {fresh_name("t", taken)};
    return Expr::named(before.back().results[0]);
  };
  const Construct construct = begin.op->construct;
  if (construct == Construct::loop || construct == Construct::while_loop) {
    Exprs values = begin.arguments[1].operands;
    insert_at(values, 0,
              construct == Construct::loop ? Expr(0)
                                           : add("scalar_tensor", {0}, {{"dtype", DType::int64}}));
    return values;
  }
  Exprs values = begin.results.empty() ? Exprs() : begin.arguments[0].operands;
  for (const Expr& sequence :
       construct == Construct::scan ? begin.arguments[1].operands : Exprs()) {
    values.push_back(add("select.int", {sequence, 0, 0}));
  }
  return values;
}

// Plain attention takes the place of the flexible kind.
void stiffen(Case& test, const Bracket& bracket) {
  std::vector<Node>& nodes = test.graph.nodes;
  const Exprs& given = nodes[bracket.begin].arguments;
  Node plain = make_node(operator_named("scaled_dot_product_attention"),
                         {given[0], given[1], given[2]}, {{"scale", given[3]}});
  plain.results = nodes[bracket.end].results;
  for (size_t at = bracket.end; at > bracket.begin; --at) {
    erase_at(nodes, at);
  }
  nodes[bracket.begin] = std::move(plain);
}

// One region, run once, takes the construct's place.
void dissolve(Case& test, const Bracket& bracket, bool takes_second) {
  if (test.graph.nodes[bracket.begin].op->construct == Construct::flex_attention) {
    stiffen(test, bracket);
    return;
  }
  const std::vector<Node> nodes = test.graph.nodes;
  const std::span all(nodes);
  const size_t after = takes_second ? bracket.middle : bracket.begin;
  const size_t closing = takes_second ? bracket.end : bracket.middle;
  NameSet taken = defined_names(test);
  std::vector<Node> kept(all.begin(), all.first(bracket.begin).end());
  const Exprs first = first_values(nodes[bracket.begin], taken, kept);
  append(kept, all.subspan(after + 1, closing - after - 1));
  append(kept, all.subspan(bracket.end + 1));
  test.graph.nodes = std::move(kept);
  const Exprs given = nodes[closing].op->name == "do" ? nodes[bracket.begin].arguments[1].operands
                                                      : nodes[closing].arguments[0].operands;
  for (size_t i = 0; i < nodes[bracket.end].results.size(); ++i) {
    replace_uses(test.graph, nodes[bracket.end].results[i], given[i % given.size()]);
  }
  for (size_t i = 0; i < first.size(); ++i) {
    replace_uses(test.graph, nodes[bracket.begin].results[i], first[i]);
  }
}

// If it is carried, the region sees its first value in every turn.
void drop_result(Case& test, const Bracket& bracket, size_t index) {
  Node& begin = test.graph.nodes[bracket.begin];
  Node& end = test.graph.nodes[bracket.end];
  const Construct construct = begin.op->construct;
  const size_t given = end.arguments[0].operands.size();
  for (size_t at = construct == Construct::flex_attention ? 0 : end.results.size(); at-- > 0;) {
    if (at % given == index) {
      std::erase(test.graph.outputs, end.results[at]);
      erase_at(end.results, at);
    }
  }
  erase_at(end.arguments[0].operands, index);
  if (Node& middle = test.graph.nodes[bracket.middle]; middle.op->name == "otherwise") {
    erase_at(middle.arguments[0].operands, index);
  }
  const size_t counters =
      construct == Construct::loop || construct == Construct::while_loop ? 1 : 0;
  if ((counters > 0 || construct == Construct::scan) &&
      index < begin.arguments[counters].operands.size()) {
    const std::string parameter = begin.results[counters + index];
    const Expr first = begin.arguments[counters].operands[index];
    erase_at(begin.results, counters + index);
    erase_at(begin.arguments[counters].operands, index);
    replace_uses(test.graph, parameter, first);
  }
}

// Tries `simplify(bracket)` on each construct, the last first, and again after each success.
template <typename Simplify>
void for_each_construct(Search& search, const Simplify& simplify) {
  for (size_t at = search.best().graph.nodes.size(); at-- > 0;) {
    const auto begins_here = [&] {
      const std::vector<Node>& nodes = search.best().graph.nodes;
      return at < nodes.size() && nodes[at].op->kind == OperatorKind::begin;
    };
    while (begins_here() && simplify(bracket_at(search.best().graph.nodes, at))) {
    }
  }
}

}  // namespace

void dissolve_constructs(Search& search) {
  for_each_construct(search, [&](const Bracket& bracket) {
    return search.attempt([&](Case& test) { dissolve(test, bracket, false); }) ||
           (bracket.middle != bracket.end &&
            search.attempt([&](Case& test) { dissolve(test, bracket, true); }));
  });
}

void drop_region_results(Search& search) {
  for_each_construct(search, [&](const Bracket& bracket) {
    for (size_t i = search.best().graph.nodes[bracket.end].arguments[0].operands.size(); i-- > 0;) {
      if (search.attempt([&](Case& test) { drop_result(test, bracket, i); })) {
        return true;
      }
    }
    return false;
  });
}

void hoist_nodes(Search& search) {
  for (size_t at = 0; at < search.best().graph.nodes.size(); ++at) {
    const std::vector<Node>& nodes = search.best().graph.nodes;
    const std::vector<size_t> depths = depths_of(nodes);
    if (depths[at] == 0 || is_marker(nodes[at].op->kind)) {
      continue;
    }
    size_t begin = at;
    while (depths[begin] >= depths[at] || nodes[begin].op->kind != OperatorKind::begin) {
      --begin;
    }
    search.attempt([&](Case& test) {
      Node node = std::move(test.graph.nodes[at]);
      erase_at(test.graph.nodes, at);
      insert_at(test.graph.nodes, begin, std::move(node));
    });
  }
}

}  // namespace skew
