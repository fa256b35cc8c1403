#include "generator/builder.h"

#include <algorithm>
#include <cmath>

#include "graph/case/edit.h"
#include "graph/run/inputs.h"
#include "graph/support/algorithm.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

constexpr size_t highest_generated_rank = 5;
constexpr size_t most_results = 4;

bool is_finite(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const int64_t bytes = element_bytes(dtype);
  const std::byte* storage = tensor.storage().data();
  bool finite = true;
  if (!is_integral(dtype)) {
    for_each_position(tensor, [&](int64_t position) {
      const std::complex<double> number = read_number(dtype, storage + (position * bytes));
      finite = finite && std::isfinite(number.real()) && std::isfinite(number.imag());
    });
  }
  return finite;
}

Style draw_style(Choices& choices) {
  return {.exact_data = choices.percent(30),
          .non_finite = choices.percent(15),
          .empty_sizes = choices.percent(10),
          .invalid = choices.percent(8),
          .floating = choices.percent(25) ? choices.pick({DType::float64, DType::float64,
                                                          DType::float16, DType::bfloat16})
                                          : DType::float32};
}

}  // namespace

bool Extent::is_constant() const {
  return least() == most();
}

int64_t Extent::least() const {
  return std::ranges::min(values);
}

int64_t Extent::most() const {
  return std::ranges::max(values);
}

Builder::Builder(Choices& choices, const GeneratorOptions& options)
    : choices_(choices), options_(options), style_(draw_style(choices)) {
  test_.calls.resize(choices.pick({1, 2, 3, 3, 3, 4}));
  test_.dynamism = choices.percent(35)
                       ? choices.pick({Dynamism::dynamic, Dynamism::dynamic, Dynamism::fixed})
                       : Dynamism::automatic;
  audits_.resize(test_.calls.size());
  alive_.assign(test_.calls.size(), true);
}

bool Builder::can_grow() const {
  return contains(alive_, true) && work_ < options_.most_work;
}

const Scope& Builder::live_scope(size_t call) const {
  const size_t first = std::find(alive_.begin(), alive_.end(), true) - alive_.begin();
  return audits_[alive_[call] || first == alive_.size() ? call : first].scope();
}

const Item* Builder::find(const std::string& name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &items_[found->second];
}

Expr Builder::symbol(const Ints& values) {
  if (std::ranges::count(values, values[0]) == std::ssize(values)) {
    return values[0];
  }
  for (const auto& entry : test_.calls[0].symbols) {
    const auto value_in = [&](const Call& call) {
      return call.symbols.at(entry.first).to_integer();
    };
    if (mapped(test_.calls, value_in) == values) {
      return Expr::named(entry.first);
    }
  }
  const std::string name = formatted("s{}", test_.calls[0].symbols.size());
  for (size_t call = 0; call < call_count(); ++call) {
    test_.calls[call].symbols[name] = values[call];
    audits_[call].define(name, values[call]);
  }
  return Expr::named(name);
}

const Tensor& Builder::tensor_of(const Item& item, size_t call) const {
  return live_scope(call).at(item.name).as<Tensor>();
}

const Item* Builder::define_input(Input input) {
  Item item{.name = input.name, .dtype = input.spec.dtype, .is_input = true};
  for (size_t dim = 0; dim < input.spec.size.size(); ++dim) {
    item.unbacked.push_back(
        dim < input.dims.size() && input.dims[dim] == Dynamism::unbacked ? ++labels_ : 0);
  }
  test_.inputs.push_back(std::move(input));
  positions_[item.name] = items_.size();
  return &items_.emplace_back(std::move(item));
}

const Item* Builder::add_input(TensorSpec spec, std::vector<Dynamism> dims) {
  const std::string name = formatted("x{}", test_.inputs.size());
  for (Audit& audit : audits_) {
    if (element_count(evaluate_integers(spec.size, audit.scope())) > options_.most_elements) {
      return nullptr;
    }
    audit.define(name, make_tensor(spec, audit.scope()));
  }
  return define_input({.name = name, .spec = std::move(spec), .dims = std::move(dims)});
}

const Item& Builder::base_of(const Item& item) const {
  const void* storage = tensor_of(item, 0).storage_id();
  return *std::ranges::find_if(items_, [&](const Item& other) {
    return other.is_tensor && tensor_of(other, 0).storage_id() == storage;
  });
}

const Item* Builder::add_alias(const Item& like, const std::vector<bool>& shared) {
  if (contains(alive_, false) || !base_of(like).is_input) {
    return nullptr;
  }
  const Item& base = base_of(like);
  std::vector<Tensor> views;
  for (size_t call = 0; call < call_count(); ++call) {
    const Tensor& view = views.emplace_back(tensor_of(like, call));
    if (view.storage_id() != tensor_of(base, call).storage_id() || view.dtype() != base.dtype ||
        view.numel() == 0) {
      return nullptr;
    }
  }
  const auto across_calls = [&](const auto& property) { return symbol(mapped(views, property)); };
  Input input{.name = formatted("x{}", test_.inputs.size()),
              .spec = {.dtype = base.dtype,
                       .stride = Exprs(),
                       .offset = across_calls(&Tensor::offset),
                       .data = {.fill = Fill::integers}}};
  for (size_t dim = 0; dim < like.rank(); ++dim) {
    input.spec.size.push_back(across_calls([&](const Tensor& view) { return view.size()[dim]; }));
    input.spec.stride->push_back(
        across_calls([&](const Tensor& view) { return view.stride()[dim]; }));
  }
  const TensorSpec apart = input.spec;
  input.spec.alias = base.name;
  input.spec.data = {};
  for (size_t call = 0; call < call_count(); ++call) {
    const Tensor& view = views[call];
    audits_[call].define(input.name, shared[call] ? view.on_storage(base.dtype, view.size(),
                                                                    view.stride(), view.offset())
                                                  : make_tensor(apart, audits_[call].scope()));
    if (!shared[call]) {
      test_.calls[call].inputs[input.name] = apart;
    }
  }
  return define_input(std::move(input));
}

void Builder::tie(const Item& item, size_t dim, int unbacked) {
  items_[positions_.at(item.name)].unbacked[dim] = unbacked;
}

std::optional<Extent> Builder::measure(Expr expr) const {
  Extent extent{.expr = std::move(expr)};
  try {
    for (size_t call = 0; call < call_count(); ++call) {
      extent.values.push_back(evaluate(extent.expr, live_scope(call)).to_integer());
    }
  } catch (const ProgramError&) {
    return std::nullopt;
  }
  // Arithmetic on an unbacked size gives another, which no label of a dimension matches.
  walk(extent.expr, [&](const Expr& part) {
    const Item* item = part.is_name() ? find(part.name()) : nullptr;
    if (item != nullptr && std::ranges::any_of(item->unbacked, std::identity())) {
      extent.unbacked = extent.expr.is_name() ? item->unbacked[0] : -1;
    }
  });
  return extent;
}

Extent Builder::extent(const Item& item, size_t dim) const {
  Extent extent{.expr = Expr(Form::size, {item, static_cast<int64_t>(dim)}),
                .unbacked = item.unbacked[dim]};
  for (size_t call = 0; call < call_count(); ++call) {
    const Scope& scope = live_scope(call);
    // With no call alive, nothing more is added; any size will do.
    extent.values.push_back(contains(alive_, true) ? scope.at(item.name).as<Tensor>().size()[dim]
                                                   : 1);
  }
  if (extent.is_constant() && extent.unbacked == 0 && !choices_.percent(20)) {
    extent.expr = extent.values[0];
  }
  return extent;
}

Extents Builder::extents(const Item& item) const {
  Extents all;
  for (size_t dim = 0; dim < item.rank(); ++dim) {
    all.push_back(extent(item, dim));
  }
  return all;
}

// How long a list is shows only by running.
std::vector<std::string> Builder::result_names(const Node& node) {
  size_t count = node.op->results.size();
  if (node.op->traits.optional_results) {
    count = node.argument("return_counts") == true ? 3 : 1;
  } else if (node.op->returns_list()) {
    try {
      count = node.op->call(evaluate_all(node.arguments, live_scope(0))).size();
    } catch (const ProgramError&) {
      count = 1;
    }
  }
  std::vector<std::string> names;
  for (size_t i = 0; i < count; ++i) {
    const bool tensor = node.op->results[0].base == BaseType::tensor;
    names.push_back(formatted("{}{}", tensor ? "t" : "n", items_.size() + i));
  }
  return names;
}

Builder::Trial Builder::try_call(const Node& node, size_t call, int64_t& work) {
  Audit& audit = audits_[call];
  try {
    if (audit.run(node) == Quality::unspecified) {
      return Trial::unusable;
    }
  } catch (const ProgramError&) {
    return Trial::raises;
  } catch (const UndefinedBehaviour&) {
    return Trial::unusable;
  }
  for (const std::string& name : operand_names(node)) {
    const auto* operand = audit.scope().at(name).get<Tensor>();
    work += operand != nullptr ? operand->numel() : 0;
  }
  std::vector<std::string> computed = written_names(node);
  append(computed, node.results);
  for (const std::string& name : computed) {
    const auto* result = audit.scope().at(name).get<Tensor>();
    if (result == nullptr) {
      continue;
    }
    work += result->numel();
    const bool too_empty =
        result->numel() == 0 && !style_.empty_sizes && !node.op->traits.data_dependent && call == 0;
    if (result->numel() > options_.most_elements || result->rank() > highest_generated_rank ||
        too_empty || audit.quality_of(name) == Quality::unspecified ||
        (!style_.non_finite && !node.op->returns_view && !is_finite(*result))) {
      return Trial::unusable;
    }
  }
  return Trial::works;
}

// Which calls are alive after the node; nothing if it is rejected, and then its writes are undone.
std::optional<std::vector<bool>> Builder::try_calls(const Node& node, int64_t& work) {
  const bool is_check = node.op->kind == OperatorKind::check;
  std::vector<Audit::Checkpoint> checkpoints;
  std::vector<bool> survivors = alive_;
  bool usable = true;
  for (size_t call = 0; call < call_count() && usable; ++call) {
    checkpoints.push_back(alive_[call] ? audits_[call].checkpoint(node) : Audit::Checkpoint());
    const Trial trial = alive_[call] ? try_call(node, call, work) : Trial::works;
    usable = trial == Trial::works || (trial == Trial::raises && (is_check || style_.invalid));
    survivors[call] = alive_[call] && trial == Trial::works;
  }
  if (usable && work <= options_.most_work && (!is_check || contains(survivors, true))) {
    return survivors;
  }
  for (size_t call = 0; call < checkpoints.size(); ++call) {
    audits_[call].restore(checkpoints[call]);
  }
  return std::nullopt;
}

const Item* Builder::add(std::string_view op, Exprs positional, NamedArguments named) {
  return add(operator_named(op), std::move(positional), std::move(named));
}

const Item* Builder::add(const Operator& op, Exprs positional, NamedArguments named) {
  if (!can_grow()) {
    return nullptr;
  }
  Node node = make_node(op, std::move(positional), std::move(named));
  if (options_.before_running) {
    Case so_far = test_;
    so_far.graph.nodes.push_back(node);
    options_.before_running(so_far);
  }
  node.results = result_names(node);
  if (node.results.size() > most_results || (node.results.empty() && op.returns_list())) {
    return nullptr;
  }
  int64_t work = work_;
  std::optional<std::vector<bool>> survivors = try_calls(node, work);
  if (!survivors) {
    return nullptr;
  }
  style_.invalid = style_.invalid && (op.kind == OperatorKind::check || survivors == alive_);
  alive_ = std::move(*survivors);
  work_ = work;
  if (op.kind == OperatorKind::aten && choices_.percent(10)) {
    node.spelling = choices_.pick({Spelling::function, Spelling::method, Spelling::aten});
  }
  const size_t first = items_.size();
  add_items(node);
  // A write must be able to show: unless something reads it later, its base becomes an output.
  for (const std::string& name : written_names(node)) {
    if (contains(alive_, true) && (node.results.empty() || choices_.percent(50))) {
      items_[positions_.at(base_of(*find(name)).name)].used = false;
    }
  }
  test_.graph.nodes.push_back(std::move(node));
  return first < items_.size() && contains(alive_, true) ? &items_[first] : nullptr;
}

// There are no shape functions to ask, so a result's size is taken for the operand's size that it
// equals in every call, and for a new unbacked size if it equals none and an operand has one.
void Builder::add_items(const Node& node) {
  Extents known;
  for_each_use(node, [&](const std::string& name) {
    if (const Item* item = find(name); item != nullptr && item->is_tensor) {
      append(known, extents(*item));
    } else if (const std::optional<Extent> number = measure(Expr::named(name))) {
      known.push_back(*number);
    }
  });
  std::ranges::stable_partition(known, [](const Extent& extent) { return extent.unbacked != 0; });
  const bool tainted = !known.empty() && known[0].unbacked != 0;
  for (const std::string& name : operand_names(node)) {
    if (positions_.contains(name)) {
      items_[positions_[name]].used = true;
    }
  }
  for (const std::string& name : node.results) {
    positions_[name] = items_.size();
    Item& item = items_.emplace_back(Item{.name = name});
    const auto* tensor = contains(alive_, true) ? live_scope(0).at(name).get<Tensor>() : nullptr;
    if (tensor == nullptr) {
      item.is_tensor = !contains(alive_, true);
      item.unbacked = {tainted || node.op->traits.data_dependent ? ++labels_ : 0};
      continue;
    }
    item.dtype = tensor->dtype();
    item.unbacked.resize(tensor->rank());
    for (size_t dim = 0; dim < item.rank(); ++dim) {
      Extent size = extent(item, dim);
      const auto same = std::ranges::find(known, size.values, &Extent::values);
      const bool counted = node.op->traits.data_dependent && dim == 0 && name == node.results[0];
      if (counted || (tainted && same == known.end())) {
        item.unbacked[dim] = size.unbacked = ++labels_;
        insert_at(known, 0, std::move(size));
      } else if (same != known.end()) {
        item.unbacked[dim] = same->unbacked;
      }
    }
  }
}

bool Builder::has_real_data(const Audit& audit) const {
  bool inexact = false;
  for (const std::string& name : test_.graph.outputs) {
    if (const auto* tensor = audit.scope().at(name).get<Tensor>()) {
      if (tensor->numel() == 0 || !is_finite(*tensor)) {
        return false;
      }
      inexact =
          inexact || (!is_integral(tensor->dtype()) && audit.quality_of(name) == Quality::rounded);
    }
  }
  return inexact;
}

Generated Builder::finish() {
  for (const Item& item : items_) {
    const bool leaf = !item.used && !item.is_input;
    if (leaf || choices_.percent(item.is_input ? 2 : 10)) {
      test_.graph.outputs.push_back(item.name);
    }
  }
  bool real_data = false;
  for (size_t call = 0; call < call_count() && !real_data; ++call) {
    real_data = alive_[call] && has_real_data(audits_[call]);
  }
  remove_unused_inputs(test_);
  return {std::move(test_), real_data};
}

}  // namespace skew
