// A case under construction, with the real value of every name in every call.
#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "generator/choices.h"
#include "generator/generator.h"
#include "graph/run/audit.h"

namespace skew {

// A size as the graph can name it, with its value in each call. A call that has raised has no
// values of its own any more, and repeats those of the first call that is still alive.
struct Extent {
  Expr expr;
  Ints values;
  int unbacked = 0;  // 0 if backed. Two sizes with one label are the same size or tied by a check.

  bool is_constant() const;
  bool is_one() const { return unbacked == 0 && is_constant() && values[0] == 1; }
  int64_t least() const;
  int64_t most() const;
};
using Extents = std::vector<Extent>;

// A tensor or a number that the graph has defined.
struct Item {
  std::string name;
  bool is_tensor = true;
  DType dtype = DType::int64;
  std::vector<int> unbacked;  // A label for each dimension; for a number, one.
  bool is_input = false;
  bool used = false;
  bool is_random = false;
  bool is_touched = false;  // Something writes it, or another input shares its storage.

  bool is_operand() const { return is_tensor && !is_random; }
  size_t rank() const { return unbacked.size(); }
  operator Expr() const { return Expr::named(name); }
};

class Builder {
 public:
  Builder(Choices& choices, const GeneratorOptions& options);

  Choices& choices() const { return choices_; }
  bool has(Feature feature) const { return features_[static_cast<size_t>(feature)]; }
  // The usual floating dtype, in the first call or in any.
  DType floating(size_t call = 0) const { return floating_[call]; }
  int64_t most_elements() const;
  const GeneratorOptions& options() const { return options_; }
  const std::deque<Item>& items() const { return items_; }
  size_t call_count() const { return audits_.size(); }
  const std::vector<Node>& nodes() const { return test_.graph.nodes; }
  const Item* find(const std::string& name) const;
  const Tensor& tensor_of(const Item& item, size_t call) const;
  bool can_grow() const;

  // With `on_latest`, rules should take the latest tensor as their operand if it suits them.
  void begin_step(bool on_latest);
  bool wants_latest() const { return on_latest_; }
  // Later operands are none of the items so far, and have any dtype.
  void start_afresh();
  size_t first_in_reach() const { return first_in_reach_; }
  bool varies_dtypes() const { return varies_dtypes_; }
  // Whether a rule should get something wrong here. It is true once in a step at most, and never
  // after an operator has raised.
  bool errs(int chance);
  // For the campaign's statistics.
  void note(const char* feature) { notes_.emplace_back(feature); }

  // Runs the node on all live calls and keeps it if that works; only a check may fail in some.
  // Returns its first result, or null.
  const Item* add(const Operator& op, Exprs positional, NamedArguments named = {});
  const Item* add(std::string_view op, Exprs positional, NamedArguments named = {});

  // The last node can be taken back if it wrote nothing and raised in no call.
  bool can_retract() const;
  Node retract();

  // Takes a spec for each call, whose expressions come from `symbol`. Returns null if the tensor
  // would be too large.
  const Item* add_input(std::vector<TensorSpec> specs, std::vector<Dynamism> dims);
  // A new input with the layout of `like`, which must view an input. It shares that storage in the
  // calls that `shared` marks, and has one of its own in the others.
  const Item* add_alias(const Item& like, const std::vector<bool>& shared);
  // The first item on the same storage.
  const Item& base_of(const Item& item) const;
  // A literal if the values are all the same, and else a symbol that the calls bind to them.
  Expr symbol(const Ints& values);
  // The same for any numbers.
  Expr argument(const Values& values);
  // The symbols that are floats, and the floats that `item` has returned.
  Exprs known_floats() const;
  std::vector<std::string> untouched_inputs() const;
  // Records that a check has made a dimension the same as an unbacked size.
  void tie(const Item& item, size_t dim, int unbacked);

  // Evaluates an integer expression; nothing if it raises.
  std::optional<Extent> measure(Expr expr) const;
  Extent constant(int64_t value) const { return {value, Ints(call_count(), value)}; }
  Extent extent(const Item& item, size_t dim) const;
  Extents extents(const Item& item) const;

  Generated finish();

 private:
  enum class Trial : uint8_t { works, raises, unusable };

  const Scope& live_scope(size_t call) const;
  int64_t most_work() const;
  std::optional<Tensor> tensor_for(const TensorSpec& spec, size_t call) const;
  bool counts_by_data(const Node& node) const;
  void describe(Generated& generated) const;
  std::vector<std::string> result_names(const Node& node);
  Trial try_call(const Node& node, size_t call, int64_t& work);
  std::optional<std::vector<bool>> try_calls(const Node& node, int64_t& work);
  void add_items(const Node& node);
  bool has_real_data(const Audit& audit) const;

  Choices& choices_;
  const GeneratorOptions& options_;
  std::bitset<feature_count> features_;
  std::vector<DType> floating_;  // For each call.
  bool on_latest_ = false;
  bool has_erred_ = false;
  size_t first_in_reach_ = 0;
  bool varies_dtypes_ = false;
  std::vector<std::string> raising_;  // What the operator that raised has made or written.
  std::vector<std::string> notes_;
  Case test_;
  std::vector<Audit> audits_;
  std::vector<bool> alive_;
  std::deque<Item> items_;
  std::unordered_map<std::string, size_t> positions_;  // In `items_`, by name.
  int64_t growth_ = 1;                                 // A factor on the most elements.
  int64_t work_ = 0;
  int labels_ = 0;
};

}  // namespace skew
