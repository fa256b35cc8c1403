#include "generator/programs/draft.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/regions.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

std::vector<size_t> places_in(const std::vector<Node>& nodes) {
  std::vector<size_t> places{0};
  while (places.back() < nodes.size()) {
    places.push_back(position_after(nodes, places.back()));
  }
  return places;
}

std::vector<std::string> results_in(const std::vector<Node>& nodes, const Span& span) {
  std::vector<std::string> names;
  for (size_t at = span.begin; at < span.end;) {
    at = position_after(nodes, at);
    append(names, nodes[at - 1].results);
  }
  return names;
}

NameSet used_from(const Graph& graph, size_t place) {
  NameSet used(graph.outputs.begin(), graph.outputs.end());
  for (const Node& node : std::span(graph.nodes).subspan(place)) {
    for_each_use(node, [&](const std::string& name) { used.insert(name); });
  }
  return used;
}

bool is_sound(const CallAudit& audit, const Graph& graph) {
  const auto is_of_use = [&](const std::string& name) {
    const auto* tensor = audit.audit.scope().at(name).get<Tensor>();
    return tensor == nullptr || is_finite(*tensor);
  };
  return !audit.error && !audit.undefined && !contains(audit.nodes, Quality::unspecified) &&
         std::ranges::all_of((audit.unrolled ? audit.unrolled->graph : graph).outputs, is_of_use);
}

}  // namespace

Draft::Draft(Case& test, Choices& choices, const GeneratorOptions& options)
    : test_(test), choices_(choices), options_(options), taken_(defined_names(test)) {
  std::vector<Call> calls;
  for (const Call& call : test.calls) {
    if (CallAudit audit = audit_call(test, call, Draws::shared); is_sound(audit, test.graph)) {
      calls.push_back(call);
      audits_.push_back(std::move(audit));
    }
  }
  test.calls = calls.empty() ? test.calls : calls;
}

bool Draft::runs() {
  const auto is_ruled_out = [&](const Node& node) { return options_.menu->rules_out(*node.op); };
  if (flaw_in(test_) || std::ranges::any_of(test_.graph.nodes, is_ruled_out)) {
    return false;
  }
  if (options_.before_running) {
    options_.before_running(test_);
  }
  std::vector<CallAudit> audits;
  for (const Call& call : test_.calls) {
    if (!is_sound(audits.emplace_back(audit_call(test_, call, Draws::shared)), test_.graph)) {
      return false;
    }
  }
  audits_ = std::move(audits);
  return true;
}

bool Draft::attempt(const std::function<bool()>& edit, int tries) {
  const Case before = test_;
  const size_t changes = changes_;
  for (; tries > 0; --tries) {
    if (edit() && runs()) {
      return true;
    }
    test_ = before;
    changes_ = changes;
  }
  return false;
}

std::vector<Tensor> Draft::tensors_named(const std::string& name) const {
  return tensors_in(mapped(audits_, [&](const CallAudit& audit) {
    const auto found = audit.audit.scope().find(name);
    return found == audit.audit.scope().end() ? Value() : found->second;
  }));
}

bool Draft::are_alike(const std::string& left, const std::string& right) const {
  return std::ranges::equal(
      tensors_named(left), tensors_named(right), [](const Tensor& one, const Tensor& other) {
        return one.dtype() == other.dtype() && std::ranges::equal(one.size(), other.size());
      });
}

size_t Draft::draw_place() const {
  return choices_.pick_from(places_in(test_.graph.nodes));
}

Span Draft::draw_span() const {
  const std::vector<size_t> places = places_in(test_.graph.nodes);
  const size_t first = choices_.below(places.size() - 1);
  const size_t length = choices_.pick<size_t>({1, 2, 2, 3, 4, 8});
  return {places[first], places[std::min(first + length, places.size() - 1)]};
}

std::string Draft::draw_tensor(size_t place,
                               const std::function<bool(const std::string&)>& suits) const {
  std::vector<std::string> names = mapped(test_.inputs, &Input::name);
  append(names, results_in(test_.graph.nodes, {0, place}));
  std::erase_if(names, [&](const std::string& name) {
    const std::vector<Tensor> tensors = tensors_named(name);
    const auto is_odd = [](const Tensor& one) {
      return one.numel() == 0 || is_complex(one.dtype());
    };
    return tensors.empty() || std::ranges::any_of(tensors, is_odd) || (suits && !suits(name));
  });
  if (names.empty()) {
    return "";
  }
  return choices_.percent(50) ? choices_.pick_from(names) : names.back();
}

std::string Draft::draw_floating(size_t place) const {
  return draw_tensor(
      place, [&](const std::string& name) { return is_floating(tensors_named(name)[0].dtype()); });
}

std::vector<std::string> Draft::given_by(const Span& span) const {
  std::vector<std::string> names = results_in(test_.graph.nodes, span);
  const NameSet used = used_from(test_.graph, span.end);
  std::erase_if(names, [&](const std::string& name) { return !used.contains(name); });
  return names;
}

std::vector<std::string> Draft::taken_by(const Span& span) const {
  std::vector<std::string> names;
  NameSet seen;
  for (size_t at = span.begin; at < span.end; ++at) {
    const Node& node = test_.graph.nodes[at];
    for (const std::string& name : operand_names(node)) {
      if (seen.insert(name).second && !tensors_named(name).empty()) {
        names.push_back(name);
      }
    }
    seen.insert(node.results.begin(), node.results.end());
  }
  return names;
}

size_t Draft::next_change() {
  return 1 + (changes_++ % std::max<size_t>(test_.calls.size() - 1, 1));
}

Expr Draft::changing(const Value& first, const Value& other) {
  const std::string name = fresh("k");
  const size_t change = next_change();
  const bool stays = choices_.percent(85);
  for (size_t call = 0; call < test_.calls.size(); ++call) {
    test_.calls[call].symbols[name] = call == change || (stays && call > change) ? other : first;
  }
  return Expr::named(name);
}

Expr Draft::differing(size_t call, const Value& usual, const Value& other) {
  const std::string name = fresh("k");
  for (Call& one : test_.calls) {
    one.symbols[name] = &one == &test_.calls[call] ? other : usual;
  }
  return Expr::named(name);
}

void Draft::have_calls(size_t count) {
  while (test_.calls.size() < count) {
    test_.calls.push_back(Call(test_.calls.back()));
  }
}

void Draft::replace(const Span& span, const std::vector<Node>& nodes) {
  const std::span old(test_.graph.nodes);
  std::vector<Node> all(old.begin(), old.first(span.begin).end());
  append(all, nodes);
  append(all, old.subspan(span.end));
  test_.graph.nodes = std::move(all);
}

void Draft::feed(size_t place, const std::vector<Node>& nodes,
                 const std::vector<std::string>& names, const Exprs& values) {
  Graph& graph = test_.graph;
  const std::span later = std::span(graph.nodes).subspan(place);
  Graph rest{{later.begin(), later.end()}, graph.outputs};
  const NameSet used = used_from(graph, place);
  for (size_t i = 0; i < values.size(); ++i) {
    if (i < names.size() && used.contains(names[i])) {
      replace_uses(rest, names[i], values[i]);
    } else {
      rest.outputs.push_back(values[i].name());
    }
  }
  graph.nodes.resize(place);
  append(graph.nodes, nodes);
  append(graph.nodes, rest.nodes);
  graph.outputs = std::move(rest.outputs);
}

Expr Lines::operator()(std::string_view op, Exprs positional, NamedArguments named) {
  Node& node =
      nodes_.emplace_back(make_node(operator_named(op), std::move(positional), std::move(named)));
  node.results = {draft_.fresh()};
  return Expr::named(node.results[0]);
}

Exprs Lines::add(std::string_view op, Exprs positional, size_t results) {
  std::vector<std::string> names(results);
  std::ranges::generate(names, [&] { return draft_.fresh(); });
  add_as(op, std::move(positional), names);
  return mapped(names, Expr::named);
}

void Lines::add_as(std::string_view op, Exprs positional, std::vector<std::string> results) {
  nodes_.push_back(make_node(operator_named(op), std::move(positional)));
  nodes_.back().results = std::move(results);
}

Exprs Lines::copy(const Span& span, const std::vector<std::string>& wanted,
                  std::map<std::string, Expr> renamed) {
  for (size_t at = span.begin; at < span.end; ++at) {
    Node node = draft_.test().graph.nodes[at];
    // What `assign` names is a home, not a value.
    for (Expr& argument :
         std::span(node.arguments).subspan(node.op->kind == OperatorKind::assign ? 1 : 0)) {
      walk(argument, [&](Expr& part) {
        part = part.is_name() && renamed.contains(part.name()) ? renamed.at(part.name()) : part;
      });
    }
    for (std::string& name : node.results) {
      const std::string old = std::exchange(name, draft_.fresh());
      renamed[old] = Expr::named(name);
    }
    nodes_.push_back(std::move(node));
  }
  return mapped(wanted, [&](const std::string& name) { return renamed.at(name); });
}

Expr Lines::varied(const Expr& value, const std::string& like) {
  Choices& choices = draft_.choices();
  const DType dtype = draft_.tensors_named(like).front().dtype();
  if (dtype == DType::boolean) {
    return (*this)("logical_not", {value});
  }
  if (is_floating(dtype) && choices.percent(40)) {
    return (*this)(choices.pick({"sin", "cos", "tanh", "sigmoid"}), {value});
  }
  return (*this)(choices.pick({"add.Tensor", "mul.Tensor", "sub.Tensor"}), {value, 2});
}

Expr Lines::own(const Expr& value) {
  return (*this)("clone", {value}, {{"memory_format", Keyword::contiguous_format}});
}

}  // namespace skew
