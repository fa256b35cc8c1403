#include "graph/print/python_regions.h"

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/case/language.h"
#include "graph/case/regions.h"
#include "graph/print/python_homes.h"

namespace skew {
namespace {

using Texts = std::vector<std::string>;

std::string tuple_text(const Texts& items) {
  return items.size() == 1 ? formatted("({},)", items[0])
                           : (items.empty() ? "()" : join(items, ", "));
}

class BodyPrinter {
 public:
  BodyPrinter(const Case& test, Boundaries boundaries, size_t levels)
      : test_(test),
        graph_(test.graph),
        boundaries_(boundaries),
        taken_(defined_names(test)),
        levels_(levels) {}

  std::string run(bool returns_list) {
    declare_globals();
    // A variable that the program changes, or that is made anew, is read once.
    const Texts assigned = assigned_variables(graph_);
    for (const auto& [name, home] : test_.homes) {
      const std::string reading = home_reading(name, home, Side::inside);
      if (contains(assigned, name) || home == Home::literal) {
        line("{} = {}", name, reading);
      } else {
        replace_uses(graph_, name, Expr::named(reading));
      }
    }
    if (std::ranges::any_of(graph_.nodes,
                            [](const Node& node) { return node.op->kind == OperatorKind::dual; })) {
      line("with torch.autograd.forward_ad.dual_level():");
      ++levels_;
    }
    const std::vector<Node>& nodes = graph_.nodes;
    const bool returns_last =
        !returns_list && !nodes.empty() && nodes.back().results == graph_.outputs &&
        nodes.back().op->kind == OperatorKind::aten && !nodes.back().op->returns_list() &&
        nodes.back().op->results.size() == 1 && nodes.back().modes == Modes();
    print_nodes(0, nodes.size() - (returns_last ? 1 : 0));
    if (returns_last) {
      Node last = nodes.back();
      last.results.clear();
      line("return {}", python_statement(last));
    } else {
      line("return {}{}{}", returns_list ? "[" : "", join(graph_.outputs, ", "),
           returns_list ? "]" : "");
    }
    return text_;
  }

 private:
  template <typename... Parts>
  void line(fmt::format_string<Parts...> format, Parts&&... parts) {
    text_ +=
        std::string(4 * levels_, ' ') + formatted(format, std::forward<Parts>(parts)...) + '\n';
  }

  void declare_globals() {
    for (const std::string& name : assigned_variables(graph_)) {
      if (test_.homes.at(name) == Home::global) {
        line("global {}", holder_name(name, Home::global));
      }
    }
  }

  const Node& at(size_t position) const { return graph_.nodes[position]; }
  std::string argument(size_t position, size_t index) const {
    return python_text(at(position).arguments[index]);
  }
  Texts items(size_t position, size_t index) const {
    return mapped(at(position).arguments[index].operands, python_text);
  }

  void assign(const Texts& names, const Texts& values) {
    if (!names.empty()) {
      line("{} = {}", join(names, ", "), join(values, ", "));
    }
  }

  std::string contexts_of(const Modes& modes) const {
    Texts contexts;
    if (modes.no_grad) {
      contexts.emplace_back("torch.no_grad()");
    }
    if (modes.autocast != DType::float32) {
      contexts.push_back(
          formatted("torch.autocast({})", autocast_arguments(test_, modes.autocast)));
    }
    if (modes.default_dtype != DType::float32) {
      contexts.push_back(formatted("default_dtype({})", python_text(modes.default_dtype)));
    }
    return contexts.empty() ? "" : formatted("with {}: ", join(contexts, ", "));
  }

  void print_nodes(size_t begin, size_t end) {
    for (size_t i = begin; i < end; i = position_after(graph_.nodes, i)) {
      const Node& node = at(i);
      if (node.op->kind == OperatorKind::begin) {
        print_construct(bracket_at(graph_.nodes, i));
      } else if (node.op->kind == OperatorKind::raise) {
        line("if {}:", argument(i, 0));
        line("    raise KeyError");
      } else if (node.op->kind == OperatorKind::assign) {
        const std::string& name = node.arguments[0].name();
        line("{}", home_writing(name, test_.homes.at(name), Side::inside, argument(i, 1)));
        assign(node.results, {home_reading(name, test_.homes.at(name), Side::inside)});
      } else if (node.op->kind == OperatorKind::boundary && boundaries_ == Boundaries::markers) {
        line("boundary()");
      } else {
        line("{}{}", contexts_of(node.modes), python_statement(node));
      }
    }
  }

  // The region between two of a construct's lines. What it gives gets those names.
  void block(const std::string& heading, size_t after, size_t closing, const Texts& names) {
    line("{}:", heading);
    const size_t start = text_.size();
    ++levels_;
    print_nodes(after + 1, closing);
    assign(names, items(closing, 0));
    if (text_.size() == start) {
      line("pass");
    }
    --levels_;
  }

  // Returns its name.
  std::string function(std::string_view stem, const Texts& parameters, size_t after, size_t closing,
                       const std::string& result) {
    std::string name = fresh_name(stem, taken_);
    line("def {}({}):", name, join(parameters, ", "));
    ++levels_;
    declare_globals();
    print_nodes(after + 1, closing);
    line("return {}", result);
    --levels_;
    return name;
  }

  void print_construct(const Bracket& bracket) {
    const auto [begin, middle, end] = bracket;
    const Texts& results = at(end).results;
    switch (at(begin).op->construct) {
      case Construct::branch:
        block("if " + argument(begin, 0), begin, middle, results);
        block("else", middle, end, results);
        break;
      case Construct::attempt:
        block("try", begin, middle, results);
        block("except KeyError", middle, end, results);
        break;
      case Construct::loop: {
        const Texts carried(at(begin).results.begin() + 1, at(begin).results.end());
        assign(carried, items(begin, 1));
        block(formatted("for {} in range({})", at(begin).results[0], argument(begin, 0)), begin,
              end, carried);
        assign(results, carried);
        break;
      }
      case Construct::no_grad:
        block("with torch.no_grad()", begin, end, results);
        break;
      case Construct::autocast:
        block(formatted("with torch.autocast({})",
                        autocast_arguments(test_, at(begin).arguments[0].value.as<DType>())),
              begin, end, results);
        break;
      default: {
        const std::string call = call_of_functions(bracket);
        const bool gives_one = at(begin).op->construct == Construct::custom_gradient ||
                               at(begin).op->construct == Construct::flex_attention;
        line("{}{}{}", gives_one || results.empty() ? join(results, "") : tuple_text(results),
             results.empty() ? "" : " = ", call);
      }
    }
  }

  // Without the readings of homes.
  Texts names_taken_by(const Bracket& bracket) const {
    Texts names;
    NameSet seen;
    for (size_t i = bracket.begin; i <= bracket.end; ++i) {
      for_each_use(at(i), [&](const std::string& name) {
        if (seen.insert(name).second && taken_.contains(name)) {
          names.push_back(name);
        }
      });
      seen.insert(at(i).results.begin(), at(i).results.end());
    }
    return names;
  }

  // Prints the regions as functions.
  std::string call_of_functions(const Bracket& bracket) {
    const auto [begin, middle, end] = bracket;
    const Texts& parameters = at(begin).results;
    Texts given = items(end, 0);
    const Construct construct = at(begin).op->construct;
    if (construct == Construct::cond) {
      const std::string then = function("then", {}, begin, middle, tuple_text(items(middle, 0)));
      return formatted("cond({}, {}, {})", argument(begin, 0), then,
                       function("otherwise", {}, middle, end, tuple_text(given)));
    }
    if (construct == Construct::while_loop) {
      const std::string test = function(
          "goes_on", parameters, begin, middle,
          formatted("({} < {}) & ({})", parameters[0], argument(begin, 0), argument(middle, 0)));
      insert_at(given, 0, parameters[0] + " + 1");
      return formatted("while_loop({}, {}, {})", test,
                       function("turn", parameters, middle, end, tuple_text(given)),
                       join(items(begin, 1), ", "));
    }
    if (construct == Construct::flex_attention) {
      Texts operands = mapped(at(begin).arguments, python_text);
      operands.push_back(function("score", parameters, begin, middle, items(middle, 0)[0]));
      for (const std::string& mask : given) {
        operands.push_back(
            function("mask", {parameters.begin() + 1, parameters.end()}, middle, end, mask));
      }
      return formatted("flex_attention({})", join(operands, ", "));
    }
    if (construct == Construct::checkpoint) {
      // Backward calls it again, when a loop around it has given its names other values.
      Texts taken = names_taken_by(bracket);
      insert_at(taken, 0, function("region", taken, begin, end, tuple_text(given)));
      return formatted("checkpoint({})", join(taken, ", "));
    }
    const std::string region = function("region", parameters, begin, end, tuple_text(given));
    switch (construct) {
      case Construct::scan:
        return formatted("scan({}, {}, {}, reverse={})", region, argument(begin, 0),
                         argument(begin, 1), argument(begin, 2));
      case Construct::custom_gradient:
        return formatted("CustomGradient.apply({}, {})", region, items(begin, 0)[0]);
      case Construct::forward_mode:
        return formatted("forward_mode({}, {}, {})", region, argument(begin, 0),
                         argument(begin, 1));
      default:
        return region + "()";
    }
  }

  const Case& test_;
  Graph graph_;
  Boundaries boundaries_;
  NameSet taken_;
  size_t levels_;
  std::string text_;
};

}  // namespace

std::string python_body(const Case& test, Boundaries boundaries, size_t levels, bool returns_list) {
  return BodyPrinter(test, boundaries, levels).run(returns_list);
}

std::string autocast_arguments(const Case& test, DType dtype) {
  return formatted("{}, {}", in_quotes(test.device),
                   dtype == DType::float32 ? "enabled=False" : python_text(dtype));
}

}  // namespace skew
