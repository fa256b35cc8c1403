// A compiler of your own, under skew's generator, oracle and reducer. This one decomposes `relu6`.
// Its hasty variant also drops `clone`, and skew shows why that is wrong.
#include <memory>

#include "fuzz/commands/command_line.h"
#include "graph/run/eager.h"

namespace {

class Simplifier : public skew::Target {
 public:
  explicit Simplifier(bool hasty) : hasty_(hasty) {}

  std::string stage() const override { return "simplifier"; }

  // `observe` makes each call's inputs, runs the function on them, and records what it did.
  skew::Observations run_compiled(const skew::Case& test) override {
    const skew::Graph compiled = compile(test.graph);
    return skew::observe(
        test, [&](const skew::Scope& inputs) { return skew::run_graph(compiled, inputs); });
  }

 private:
  skew::Graph compile(skew::Graph graph) const {
    const auto replace = [](skew::Node& node, const char* op, const skew::Exprs& arguments) {
      skew::Node simpler = skew::make_node(skew::operator_named(op), arguments);
      simpler.results = node.results;
      node = std::move(simpler);
    };
    for (skew::Node& node : graph.nodes) {
      if (node.op->name == "relu6") {
        replace(node, "hardtanh", {node.arguments[0], 0, 6});
      } else if (hasty_ && node.op->name == "clone") {
        replace(node, "alias", {node.arguments[0]});
      }
    }
    return graph;
  }

  bool hasty_;
};

}  // namespace

int main(int argc, char** argv) {
  return skew::run_command_line(argc, argv,
                                {{"simplifier", [] { return std::make_unique<Simplifier>(false); }},
                                 {"hasty", [] { return std::make_unique<Simplifier>(true); }}});
}
