#include "oracle/failing_node.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/algorithm.h"
#include "graph/run/audit.h"
#include "oracle/signature.h"
#include "oracle/stand_in.h"

namespace skew {
namespace {

template <typename Test>
std::optional<size_t> last_node(const Graph& graph, const Test& test) {
  for (size_t i = graph.nodes.size(); i-- > 0;) {
    if (test(graph.nodes[i])) {
      return i;
    }
  }
  return std::nullopt;
}

bool matters(const Node& node) {
  return computes(node) && !is_stand_in(node);
}

// Back from a name, through views and stand-ins.
std::optional<size_t> source_of(const Graph& graph, const std::string& name) {
  std::set<std::string> names{name};
  const auto is_followed = [&](const std::string& other) { return names.contains(other); };
  return last_node(graph, [&](const Node& node) {
    if (std::ranges::none_of(node.results, is_followed) &&
        std::ranges::none_of(written_names(node), is_followed)) {
      return false;
    }
    for_each_use(node, [&](const std::string& used) { names.insert(used); });
    return matters(node);
  });
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_edge = [&](size_t at) {
    return at >= text.size() || std::isalnum(static_cast<unsigned char>(text[at])) == 0;
  };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (is_edge(at - 1) && is_edge(at + word.size())) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<size_t> failing_node(const Graph& graph, const Outcome& outcome) {
  const std::string error = formatted("{} {}", outcome.frame, first_line(outcome.cause));
  for (const std::optional<size_t> found :
       {source_of(graph, outcome.name),
        last_node(graph, [&](const Node& node) { return has_word(error, node.op->name); }),
        last_node(graph, matters)}) {
    if (found) {
      return found;
    }
  }
  return last_node(graph, [](const Node& /*node*/) { return true; });
}

}  // namespace skew
