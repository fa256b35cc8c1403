// A case: a graph, its inputs, and the calls that are made of it. docs/case-format.md is its
// manual.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graph/case/evaluate.h"
#include "graph/case/expr.h"
#include "graph/case/homes.h"
#include "graph/case/node.h"
#include "graph/case/verdict.h"

namespace skew {

// Simpler ones first: the reducer moves towards the front.
enum class Fill : uint8_t {
  zeros,
  ones,
  arange,
  integers,
  quarters,
  uniform,
  normal,
  special,
  values,
};
inline constexpr auto fill_names =
    names_of<Fill>("fill", "zeros", "ones", "arange", "integers", "quarters", "uniform", "normal",
                   "special", "values");

constexpr bool uses_range(Fill fill) {
  return fill >= Fill::integers && fill <= Fill::uniform;
}
constexpr bool uses_seed(Fill fill) {
  return fill >= Fill::integers && fill <= Fill::special;
}

// The content of a whole storage.
struct Data {
  Fill fill = Fill::normal;
  Exprs range;  // Lowest and highest, or nothing for the default.
  Expr seed = 0;
  Values values;

  bool operator==(const Data&) const = default;
};

// An input tensor. The expressions use the symbols that each call binds.
struct TensorSpec {
  DType dtype = DType::float32;
  Exprs size;
  std::optional<Exprs> stride;  // Contiguous if absent.
  Expr offset = 0;
  Expr storage = 0;   // The storage has at least this many elements.
  std::string alias;  // An earlier input whose storage this one views; `data` is then unused.
  bool conj = false;
  bool neg = false;
  bool requires_grad = false;
  Data data;

  bool operator==(const TensorSpec&) const = default;
};

// How a compiler is told to treat a size. `automatic` is static until a call changes it.
enum class Dynamism : uint8_t { automatic, fixed, dynamic, unbacked };
inline constexpr auto dynamism_names =
    names_of<Dynamism>("kind of dimension", "auto", "static", "dynamic", "unbacked");

// How the program gets a tensor: passed in, or captured as a module's parameter or a global.
enum class Role : uint8_t { argument, parameter, constant };
inline constexpr auto role_names = names_of<Role>("role", "argument", "parameter", "constant");

struct Input {
  std::string name;
  TensorSpec spec;
  std::vector<Dynamism> dims;  // Missing ones are automatic.
  Role role = Role::argument;
  bool kept = false;  // Each call fills the last one's tensor anew, if that has the same layout.

  bool operator==(const Input&) const = default;
};

// Compiler options by name. Each target reads its own and ignores those with another's prefix.
using Options = std::map<std::string, Value>;

// What happens to the compiler before a call. Its cache on disk outlasts both.
enum class Interlude : uint8_t { none, reset, restart };
inline constexpr auto interlude_names = names_of<Interlude>("step", "none", "reset", "restart");

enum class Optimizer : uint8_t { none, sgd, adam, adamw, rmsprop, adagrad };
inline constexpr auto optimizer_names =
    names_of<Optimizer>("optimizer", "none", "sgd", "adam", "adamw", "rmsprop", "adagrad");

// In each round the program runs `accumulate` times, the gradients of all those runs are added up,
// and the optimizer takes a step.
struct Training {
  Optimizer optimizer = Optimizer::none;
  int64_t rounds = 1;
  int64_t accumulate = 1;

  bool operator==(const Training&) const = default;
};

struct Call {
  std::map<std::string, Value> symbols;
  std::map<std::string, TensorSpec> inputs;  // Those that differ from the case's in this call.
  bool grad = true;
  bool backward = false;  // Afterwards the outputs are differentiated by the inputs.
  Modes modes;
  Interlude after = Interlude::none;
  bool exported = false;  // It calls the program as exported, saved and loaded.
  bool again = false;     // Its results are kept while the program runs again on copies.
  Training training;      // With an optimizer, the trained inputs stand for their gradients.

  bool trains() const { return grad && backward && training != Training(); }
  const TensorSpec& spec_of(const Input& input) const;
  Scope scope() const { return {symbols.begin(), symbols.end()}; }
  bool operator==(const Call&) const = default;
};

// An empty `torch` or `device` matches any.
struct Expectation {
  std::string target;
  std::string torch;
  std::string device;
  Verdict verdict = Verdict::pass;

  bool operator==(const Expectation&) const = default;
};

// What a compiler gets to see: no data, and no value of any symbol.
struct Graph {
  std::vector<Node> nodes;
  std::vector<std::string> outputs;

  bool operator==(const Graph&) const = default;
};

struct Case {
  std::string title;
  std::string device = "cpu";
  uint64_t seed = 0;  // For random operators.
  std::vector<Call> calls;
  std::vector<Input> inputs;
  Graph graph;
  Dynamism dynamism = Dynamism::automatic;  // For the sizes that `dims` leaves automatic.
  Options options;
  std::vector<Expectation> expectations;
  std::map<std::string, Home> homes;  // Of the inputs and symbols that are no arguments.

  bool operator==(const Case&) const = default;
};

// Of an input or a symbol.
Content content_of(const Case& test, const std::string& name);

// The symbols that the graph itself uses. Without a home they are arguments, after the tensors.
std::vector<std::string> scalar_arguments(const Case& test);

// The names of the nodes' operators, in order, as far as they count as such.
std::vector<std::string> operator_names(const Graph& graph);

// Calls visit(spec) for each input's spec and each call's variation of it.
template <typename AnyCase, typename Visit>
void for_each_spec(AnyCase& test, const Visit& visit) {
  for (auto& input : test.inputs) {
    visit(input.spec);
  }
  for (auto& call : test.calls) {
    for (auto& entry : call.inputs) {
      visit(entry.second);
    }
  }
}

// Calls visit(expr) for each whole expression of a spec.
template <typename AnySpec, typename Visit>
void for_each_expr(AnySpec& spec, const Visit& visit) {
  std::ranges::for_each(spec.size, visit);
  if (spec.stride) {
    std::ranges::for_each(*spec.stride, visit);
  }
  std::ranges::for_each(spec.data.range, visit);
  visit(spec.offset);
  visit(spec.storage);
  visit(spec.data.seed);
}

}  // namespace skew
