#include "graph/case/regions.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/edit.h"

namespace skew {
namespace {

// Python compiles no deeper nest of blocks than 20.
constexpr size_t deepest_nest = 16;

std::string_view divider_of(Construct construct) {
  if (construct == Construct::while_loop || construct == Construct::flex_attention) {
    return construct == Construct::while_loop ? "do" : "mask";
  }
  const bool has_two = construct == Construct::cond || construct == Construct::branch ||
                       construct == Construct::attempt;
  return has_two ? "otherwise" : "";
}

size_t items_at(const Node& node, size_t argument) {
  return node.arguments[argument].operands.size();
}

// The names that its first line gives its regions.
size_t parameter_count(const Node& begin) {
  switch (begin.op->construct) {
    case Construct::while_loop:
    case Construct::loop:
      return 1 + items_at(begin, 1);
    case Construct::scan:
      return items_at(begin, 0) + items_at(begin, 1);
    case Construct::custom_gradient:
    case Construct::forward_mode:
      return items_at(begin, 0);
    case Construct::flex_attention:
      return 5;
    default:
      return 0;
  }
}

class Inspection {
 public:
  explicit Inspection(const Case& test) : test_(test), visible_(argument_names(test)) {}

  std::optional<Flaw> run() {
    const std::vector<Node>& nodes = test_.graph.nodes;
    for (size_t i = 0; i < nodes.size(); ++i) {
      inspect(nodes[i]);
      if (!cause_.empty()) {
        return Flaw{i, cause_};
      }
    }
    if (!open_.empty()) {
      return Flaw{static_cast<size_t>(open_.back().begin - nodes.data()), "this has no end"};
    }
    std::ranges::for_each(test_.graph.outputs, [&](const std::string& name) { use(name); });
    return cause_.empty() ? std::nullopt : std::optional(Flaw{nodes.size(), cause_});
  }

 private:
  struct Open {
    const Node* begin = nullptr;
    const Node* middle = nullptr;
    std::vector<std::string> names;  // Of the region at hand.
  };

  void require(bool holds, std::string_view cause) {
    cause_ = holds || !cause_.empty() ? cause_ : cause;
  }

  void use(const std::string& name) {
    if (!visible_.contains(name)) {
      require(false, formatted("'{}' belongs to a region that has ended", name));
    }
  }

  void define(const std::vector<std::string>& names) {
    visible_.insert(names.begin(), names.end());
    if (!open_.empty()) {
      append(open_.back().names, names);
    }
  }

  void leave_region() {
    for (const std::string& name : std::exchange(open_.back().names, {})) {
      visible_.erase(name);
    }
  }

  void inspect(const Node& node) {
    for_each_use(node, [&](const std::string& name) { use(name); });
    const OperatorKind kind = node.op->kind;
    if (is_marker(kind)) {
      for (const Expr& argument : node.arguments) {
        require(!argument.is_list() || std::ranges::all_of(argument.operands, &Expr::is_name),
                "a region takes and gives only tensors");
      }
    }
    if (kind == OperatorKind::begin) {
      begin(node);
    } else if (is_marker(kind) && open_.empty()) {
      require(false, "no region has begun");
    } else if (kind == OperatorKind::divide) {
      divide(node);
    } else if (kind == OperatorKind::end) {
      end(node);
    } else if (kind == OperatorKind::assign) {
      assign(node.arguments[0]);
    }
    define(node.results);
  }

  void begin(const Node& node) {
    require(open_.size() < deepest_nest, "regions may be nested 16 deep at most");
    require(node.results.size() == parameter_count(node),
            formatted("{} needs {} before its '='", node.op->name,
                      counted(parameter_count(node), "name")));
    const Construct construct = node.op->construct;
    if (construct == Construct::scan || construct == Construct::while_loop) {
      require(items_at(node, 1) > 0, "the second argument needs a tensor");
    } else if (construct == Construct::custom_gradient) {
      require(items_at(node, 0) == 1, "a custom gradient has one operand");
    } else if (construct == Construct::forward_mode) {
      require(items_at(node, 0) == items_at(node, 1) && items_at(node, 0) > 0,
              "forward mode needs a primal, and a tangent for each");
    } else if (construct == Construct::autocast) {
      const DType dtype = node.arguments[0].value.as<DType>();
      require(is_half(dtype) || dtype == DType::float32,
              "autocast takes float16 or bfloat16, or float32 to switch it off");
    }
    open_.push_back({&node});
  }

  void divide(const Node& node) {
    Open& open = open_.back();
    require(open.middle == nullptr && divider_of(open.begin->op->construct) == node.op->name,
            formatted("{} has no place in this {}", node.op->name, open.begin->op->name));
    open.middle = &node;
    leave_region();
    define(open.begin->results);
    if (node.op->name == "mask" && cause_.empty()) {
      require(items_at(node, 0) == 1, "the first region must give the score");
      visible_.erase(open.begin->results.front());
    }
  }

  void end(const Node& node) {
    const Open& open = open_.back();
    const Construct construct = open.begin->op->construct;
    require(open.middle != nullptr || divider_of(construct).empty(),
            formatted("{} needs {} before its end", open.begin->op->name, divider_of(construct)));
    const size_t given = items_at(node, 0);
    size_t wanted = given;
    size_t results = given;
    if (construct == Construct::while_loop || construct == Construct::loop) {
      wanted = items_at(*open.begin, 1);
    } else if (construct == Construct::scan) {
      wanted = std::max(given, items_at(*open.begin, 0));
    } else if (construct == Construct::custom_gradient) {
      wanted = 2;
      results = 1;
    } else if (construct == Construct::forward_mode) {
      results = 2 * given;
    } else if (construct == Construct::flex_attention) {
      wanted = std::min<size_t>(given, 1);
      results = 1;
    } else if (open.middle != nullptr) {
      wanted = items_at(*open.middle, 0);
    }
    require(given == wanted, formatted("this region must give {}", counted(wanted, "tensor")));
    require(node.results.size() == results,
            formatted("this end needs {} before its '='", counted(results, "name")));
    leave_region();
    open_.pop_back();
  }

  void assign(const Expr& variable) {
    const auto home = variable.is_name() ? test_.homes.find(variable.name()) : test_.homes.end();
    require(home != test_.homes.end() && is_assignable(home->second) &&
                content_of(test_, home->first) != Content::parameter,
            "assign needs a variable whose home can be written, and that is no parameter");
  }

  const Case& test_;
  NameSet visible_;
  std::vector<Open> open_;
  std::string cause_;
};

int depth_step(const Node& node) {
  return (node.op->kind == OperatorKind::begin ? 1 : 0) -
         (node.op->kind == OperatorKind::end ? 1 : 0);
}

}  // namespace

Bracket bracket_at(std::span<const Node> nodes, size_t begin) {
  Bracket bracket{begin, 0, begin};
  for (int depth = 1; depth > 0;) {
    const Node& node = nodes[++bracket.end];
    depth += depth_step(node);
    if (depth == 1 && node.op->kind == OperatorKind::divide) {
      bracket.middle = bracket.end;
    }
  }
  bracket.middle = bracket.middle == 0 ? bracket.end : bracket.middle;
  return bracket;
}

size_t position_after(std::span<const Node> nodes, size_t position) {
  const bool begins = nodes[position].op->kind == OperatorKind::begin;
  return (begins ? bracket_at(nodes, position).end : position) + 1;
}

std::vector<size_t> depths_of(std::span<const Node> nodes) {
  int depth = 0;
  return mapped(nodes, [&](const Node& node) {
    depth += depth_step(node);
    const bool opens =
        node.op->kind == OperatorKind::begin || node.op->kind == OperatorKind::divide;
    return static_cast<size_t>(std::max(depth - (opens ? 1 : 0), 0));
  });
}

bool is_balanced(std::span<const Node> nodes) {
  int depth = 0;
  for (const Node& node : nodes) {
    depth += depth_step(node);
    if (depth < (node.op->kind == OperatorKind::divide ? 1 : 0)) {
      return false;
    }
  }
  return depth == 0;
}

std::optional<Flaw> flaw_in(const Case& test) {
  return Inspection(test).run();
}

}  // namespace skew
