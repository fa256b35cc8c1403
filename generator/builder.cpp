#include "generator/builder.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

constexpr size_t highest_generated_rank = 5;
constexpr size_t most_results = 4;

// From 16 to 4,096. Each doubling is less than half as likely, so no magnitude takes most of the
// time.
int64_t draw_growth(Choices& choices) {
  int64_t growth = 16;
  while (growth < 4096 && choices.percent(45)) {
    growth *= 2;
  }
  return growth;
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
    : choices_(choices), options_(options) {
  for (size_t i = 0; i < feature_count; ++i) {
    const auto feature = static_cast<Feature>(i);
    const int chance = options.menu->profile().features[i];
    features_[i] = (feature < Feature::huge_sizes || chance > 0) && choices.percent(chance) &&
                   language_for(feature) <= options.language && !contains(options.banned, feature);
  }
  growth_ = has(Feature::large_sizes) ? 16 : 1;
  if (has(Feature::huge_sizes)) {
    growth_ = draw_growth(choices);
    test_.calls.resize(2);  // On two kinds of data, for one compilation.
  } else {
    test_.calls.resize(has(Feature::large_sizes) ? choices.pick({1, 2})
                                                 : choices.pick({1, 2, 3, 3, 3, 4}));
  }
  test_.dynamism = has(Feature::marked_dims) && choices.percent(50)
                       ? choices.pick({Dynamism::dynamic, Dynamism::dynamic, Dynamism::fixed})
                       : Dynamism::automatic;
  const auto other_float = [&] {
    return choices.pick({DType::float64, DType::float64, DType::float16, DType::bfloat16});
  };
  floating_.assign(test_.calls.size(), has(Feature::other_floats) ? other_float() : DType::float32);
  if (has(Feature::changing_dtypes) && floating_.size() > 1) {
    const DType other = has(Feature::other_floats) ? DType::float32 : other_float();
    floating_[1 + choices.below(floating_.size() - 1)] = other;
  }
  audits_.resize(test_.calls.size());
  alive_.assign(test_.calls.size(), true);
}

int64_t Builder::most_elements() const {
  return options_.most_elements * growth_;
}

int64_t Builder::most_work() const {
  if (has(Feature::huge_sizes)) {
    return 40 * most_elements();
  }
  return options_.most_work * (has(Feature::large_sizes) ? 4 : 1);
}

bool Builder::can_grow() const {
  return contains(alive_, true) && work_ < most_work();
}

void Builder::begin_step(bool on_latest) {
  on_latest_ = on_latest;
  has_erred_ = false;
}

void Builder::start_afresh() {
  first_in_reach_ = items_.size();
  varies_dtypes_ = true;
  if (!has(Feature::changing_dtypes)) {
    std::ranges::fill(floating_, choices_.pick({DType::float32, DType::float32, DType::float64,
                                                DType::float16, DType::bfloat16}));
  }
}

bool Builder::errs(int chance) {
  if (!has(Feature::invalid) || has_erred_ || !choices_.percent(chance)) {
    return false;
  }
  has_erred_ = true;
  return true;
}

// A call that has raised lacks the later names, so one that has come furthest stands in for it.
const Scope& Builder::live_scope(size_t call) const {
  if (alive_[call]) {
    return audits_[call].scope();
  }
  if (const auto first = std::ranges::find(alive_, true); first != alive_.end()) {
    return audits_[first - alive_.begin()].scope();
  }
  const auto reach = [](const Audit& audit) { return audit.scope().size(); };
  const Audit& furthest = *std::ranges::max_element(audits_, {}, reach);
  return (reach(audits_[call]) == reach(furthest) ? audits_[call] : furthest).scope();
}

const Item* Builder::find(const std::string& name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &items_[found->second];
}

const Tensor& Builder::tensor_of(const Item& item, size_t call) const {
  return live_scope(call).at(item.name).as<Tensor>();
}

const Item& Builder::base_of(const Item& item) const {
  const void* storage = tensor_of(item, 0).storage_id();
  return *std::ranges::find_if(items_, [&](const Item& other) {
    return other.is_tensor && tensor_of(other, 0).storage_id() == storage;
  });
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
  const bool is_random =
      node.op->traits.random && !node.op->mutates() && node.op->traits.hazard == Hazard::none;
  try {
    // Random values are of no use, but their dtype and sizes can be wrong.
    if (audit.run(node) == Quality::unspecified && !is_random) {
      return Trial::unusable;
    }
  } catch (const ProgramError&) {
    return Trial::raises;
  } catch (const UndefinedBehaviour&) {
    return Trial::unusable;
  }
  if (options_.admits && !options_.admits(node, audit)) {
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
    const bool too_empty = result->numel() == 0 && !has(Feature::empty_sizes) &&
                           !node.op->traits.data_dependent && call == 0;
    const bool open = audit.quality_of(name) == Quality::unspecified;
    if (result->numel() > most_elements() || result->rank() > highest_generated_rank || too_empty ||
        (open ? !is_random
              : !has(Feature::non_finite) && !node.op->returns_view && !is_finite(*result))) {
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
    usable =
        trial == Trial::works ||
        (trial == Trial::raises &&
         ((is_check && !contains(options_.banned, Feature::invalid)) || has(Feature::invalid)));
    survivors[call] = alive_[call] && trial == Trial::works;
  }
  if (usable && work <= most_work() && (!is_check || contains(survivors, true))) {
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
  if (!can_grow() || options_.menu->rules_out(op)) {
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
  if (op.kind != OperatorKind::check && survivors != alive_) {
    features_[static_cast<size_t>(Feature::invalid)] = false;
    raising_ = written_names(node);
    append(raising_, node.results);
    note("invalid");
  }
  alive_ = std::move(*survivors);
  work_ = work;
  if (op.kind == OperatorKind::aten && choices_.percent(10)) {
    node.spelling = choices_.pick({Spelling::function, Spelling::method, Spelling::aten});
  }
  const size_t first = items_.size();
  add_items(node);
  // A write must be able to show: unless something reads it later, its base becomes an output.
  for (const std::string& name :
       contains(alive_, true) ? written_names(node) : std::vector<std::string>()) {
    Item& base = items_[positions_.at(base_of(*find(name)).name)];
    base.is_touched = true;
    base.used = base.used && !node.results.empty() && !choices_.percent(50);
  }
  test_.graph.nodes.push_back(std::move(node));
  return first < items_.size() && contains(alive_, true) ? &items_[first] : nullptr;
}

bool Builder::can_retract() const {
  const Node& last = test_.graph.nodes.back();
  return can_grow() && !last.op->mutates() && !last.results.empty() &&
         !contains(raising_, last.results[0]) && items_.back().name == last.results.back();
}

Node Builder::retract() {
  Node node = std::move(test_.graph.nodes.back());
  test_.graph.nodes.pop_back();
  for (const std::string& name : node.results) {
    positions_.erase(name);
  }
  items_.resize(items_.size() - node.results.size());
  return node;
}

// Indexing counts only by masks, and repeating only by tensors.
bool Builder::counts_by_data(const Node& node) const {
  if (node.op->name == "index") {
    return std::ranges::any_of(node.arguments[1].operands, [&](const Expr& index) {
      return index.is_name() && find(index.name())->dtype == DType::boolean;
    });
  }
  return node.op->traits.data_dependent && node.op->overload != "self_int";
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
  const bool counts = counts_by_data(node);
  if (counts) {
    note("unbacked");
  }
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
      item.unbacked = {tainted || counts ? ++labels_ : 0};
      continue;
    }
    item.dtype = tensor->dtype();
    item.is_random =
        node.op->traits.random && std::ranges::any_of(audits_, [&](const Audit& audit) {
          return audit.scope().contains(name) && audit.quality_of(name) == Quality::unspecified;
        });
    item.unbacked.resize(tensor->rank());
    for (size_t dim = 0; dim < item.rank(); ++dim) {
      Extent size = extent(item, dim);
      const auto same = std::ranges::find(known, size.values, &Extent::values);
      const bool counted = counts && dim == 0 && name == node.results[0];
      if (counted || (tainted && same == known.end())) {
        item.unbacked[dim] = size.unbacked = ++labels_;
        insert_at(known, 0, std::move(size));
      } else if (same != known.end()) {
        item.unbacked[dim] = same->unbacked;
      }
    }
  }
}

}  // namespace skew
