#include "graph/run/audit.h"

#include <algorithm>
#include <unordered_set>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/draws.h"
#include "graph/case/language.h"
#include "graph/run/differentiable.h"
#include "graph/run/eager.h"
#include "graph/run/eager_bugs.h"
#include "graph/run/exactness.h"
#include "graph/run/inputs.h"
#include "graph/run/open_bits.h"
#include "graph/run/unroll.h"
#include "graph/torch/settings.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

void mark_written(std::vector<bool>& unset, const Tensor& tensor) {
  const int64_t width = element_bytes(tensor.dtype());
  for_each_position(tensor, [&](int64_t position) {
    std::fill_n(unset.begin() + (position * width), width, false);
  });
}

int64_t end_byte(const Tensor& tensor) {
  return storage_end(tensor.size(), tensor.stride(), tensor.offset()) *
         element_bytes(tensor.dtype());
}

// The numbers among `expr`'s names, and its tensors unless only their sizes are asked for.
template <typename Visit>
void for_each_value_use(const Expr& expr, const Visit& visit) {
  if (expr.is_name()) {
    visit(expr.name());
  }
  for (size_t i = is_query(expr.form) ? 1 : 0; i < expr.operands.size(); ++i) {
    for_each_value_use(expr.operands[i], visit);
  }
}

std::vector<Tensor> written_by(const Operator& op, const Values& arguments) {
  std::vector<Tensor> written;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (writes_to(op, i)) {
      append(written, tensors_in({arguments[i]}));
    }
  }
  return written;
}

// PyTorch has deprecated resizing an `out=` that has elements, and some in-place kernels share
// that code by accident. The target gets its layout back, so that the node can be forgotten.
Values call_without_resizing(const Node& node, const Values& arguments) {
  const Operator& op = *node.op;
  std::vector<Values> layouts;  // As `as_strided_` takes them.
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto* target = writes_to(op, i) ? arguments[i].get<Tensor>() : nullptr;
    if (target != nullptr && (target->numel() > 0 || !op.parameters[i].keyword_only)) {
      layouts.push_back({*target, Values(target->size().begin(), target->size().end()),
                         Values(target->stride().begin(), target->stride().end()),
                         target->offset()});
    }
  }
  const auto refuse_if_resized = [&] {
    std::erase_if(layouts, [](const Values& layout) {
      return std::ranges::equal(layout[0].as<Tensor>().size(), layout[1].as<Values>(), {}, {},
                                &Value::to_integer);
    });
    if (!layouts.empty()) {
      std::ranges::for_each(layouts, operator_named("as_strided_").call);
      throw UndefinedBehaviour("a write that resizes its target");
    }
  };
  Values results;
  try {
    results = call_in_modes(node, arguments);
  } catch (const ProgramError&) {
    refuse_if_resized();
    throw;
  }
  refuse_if_resized();
  return results;
}

}  // namespace

bool writes_to(const Operator& op, size_t position) {
  const Parameter& parameter = op.parameters[position];
  return !op.traits.writes_metadata &&
         (parameter.written ||
          (op.traits.hidden_mutation && parameter.name.starts_with("running_")));
}

std::vector<std::string> written_names(const Node& node) {
  std::vector<std::string> names;
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    if (writes_to(*node.op, i)) {
      for_each_value_use(node.arguments[i],
                         [&](const std::string& name) { names.push_back(name); });
    }
  }
  return names;
}

Audit::Audit(const Scope& inputs, Draws draws, Precision precision)
    : draws_(draws), precision_(precision) {
  for (const auto& [name, value] : inputs) {
    define(name, value);
  }
}

void Audit::define(const std::string& name, Value input) {
  if (const auto* tensor = input.get<Tensor>()) {
    Storage& storage = storages_
                           .try_emplace(tensor->storage_id(),
                                        Storage{.keep = *tensor,
                                                .is_input = true,
                                                .promised_bytes = std::ssize(tensor->storage())})
                           .first->second;
    // An alias may read any bytes as bools.
    const auto [least, most] = std::minmax({storage.keep.dtype(), tensor->dtype()});
    if (least == DType::boolean && most != DType::boolean && !storage.written_as) {
      storage.written_as = most;
    }
  }
  numbers_.erase(name);
  bases_.erase(name);
  scope_[name] = std::move(input);
}

Audit::Trust Audit::trust_in(const Tensor& tensor) const {
  const Storage& storage = storages_.at(tensor.storage_id());
  Trust trust{storage.quality, storage.cause};
  if (trust.quality != Quality::unspecified && shows_open_bits(storage, tensor.dtype())) {
    return {Quality::unspecified, foreign_bits};
  }
  if (!storage.unset.empty()) {
    const int64_t width = element_bytes(tensor.dtype());
    for_each_position(tensor, [&](int64_t position) {
      for (int64_t byte = position * width; byte < (position + 1) * width; ++byte) {
        if (byte >= std::ssize(storage.unset) || storage.unset[byte]) {
          trust = {Quality::unspecified, unwritten_memory};
        }
      }
    });
  }
  return trust;
}

Audit::Trust Audit::trust_in(const std::string& name) const {
  if (const auto* tensor = scope_.at(name).get<Tensor>()) {
    return trust_in(*tensor);
  }
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? Trust() : found->second;
}

bool Audit::lies_in_an_input(const std::string& name) const {
  const auto* tensor = scope_.at(name).get<Tensor>();
  const auto found = tensor == nullptr ? storages_.end() : storages_.find(tensor->storage_id());
  return found != storages_.end() && found->second.is_input;
}

Quality Audit::quality_of(const std::string& name) const {
  return trust_in(name).quality;
}

std::string_view Audit::open_cause_of(const std::string& name) const {
  return trust_in(name).cause;
}

std::optional<std::pair<DType, Quality>> Audit::legible_as(const std::string& name) const {
  const auto& tensor = scope_.at(name).as<Tensor>();
  const Storage& storage = storages_.at(tensor.storage_id());
  if (!storage.written_as || trust_in(tensor).cause != foreign_bits || !storage.unset.empty() ||
      shows_open_bits(storage, *storage.written_as) ||
      storage.promised_bytes % element_bytes(*storage.written_as) != 0) {
    return std::nullopt;
  }
  return std::pair(*storage.written_as, storage.quality);
}

Audit::Trust Audit::trust_in_operands(const Node& node) const {
  Trust worst;
  for (size_t i = node.op->traits.ignores_first ? 1 : 0; i < node.arguments.size(); ++i) {
    const Parameter& parameter = node.op->parameters[i];
    if (!parameter.written || !parameter.keyword_only) {
      for_each_value_use(node.arguments[i], [&](const std::string& name) {
        worst = std::ranges::max(worst, trust_in(name), {}, &Trust::quality);
      });
    }
  }
  return worst;
}

void Audit::check_strided_view(const Node& node, const Values& arguments) {
  const auto integers = [&](std::string_view parameter) {
    return evaluate_integers(node.argument(parameter).operands, scope_);
  };
  const auto& base = arguments[0].as<Tensor>();
  const Ints size = integers("size");
  const Ints stride = integers("stride");
  const Value given_offset = evaluate(node.argument("storage_offset"), scope_);
  const int64_t offset = given_offset.is<None>() ? base.offset() : given_offset.to_integer();
  const auto negative = [](int64_t number) { return number < 0; };
  if (size.size() != stride.size() || offset < 0 || std::ranges::any_of(size, negative) ||
      std::ranges::any_of(stride, negative)) {
    return;  // LibTorch raises.
  }
  const Storage& storage = storages_.at(base.storage_id());
  if (storage_end(size, stride, offset) > storage.promised_bytes / element_bytes(base.dtype())) {
    throw UndefinedBehaviour("as_strided past its storage");
  }
  if (!storage.is_input && base.numel() * element_bytes(base.dtype()) != storage.promised_bytes) {
    std::unordered_set<int64_t> own;
    for_each_position(base, [&](int64_t position) { own.insert(position); });
    for_each_position(size, stride, offset, [&](int64_t position) {
      read_outside_argument_ = read_outside_argument_ || !own.contains(position);
    });
  }
}

// Such a write changes several elements of the base, which no functional program can express.
void Audit::check_bases_of_writes(const Node& node) const {
  for (const std::string& name : written_names(node)) {
    for (auto view = bases_.find(name); view != bases_.end(); view = bases_.find(view->second)) {
      const auto& base = scope_.at(view->second).as<Tensor>();
      if (overlaps_itself(base.size(), base.stride())) {
        throw UndefinedBehaviour("a write to part of a view that overlaps itself");
      }
    }
  }
}

void Audit::note_bases(const Node& node) {
  const bool has_base = !node.arguments.empty() && node.arguments[0].is_name();
  const auto* base = has_base ? scope_.at(node.arguments[0].name()).get<Tensor>() : nullptr;
  for (const std::string& name : node.results) {
    const auto bound = scope_.find(name);
    const auto* result = bound == scope_.end() ? nullptr : bound->second.get<Tensor>();
    if (base != nullptr && result != nullptr && result != base &&
        result->storage_id() == base->storage_id()) {
      bases_[name] = node.arguments[0].name();
    } else {
      bases_.erase(name);
    }
  }
}

void Audit::note_new(const Tensor& tensor, Trust trust, bool initialised) {
  trust = initialised ? trust : Trust();
  Storage storage{.keep = tensor,
                  .quality = trust.quality,
                  .promised_bytes = end_byte(tensor),
                  .written_as = tensor.dtype(),
                  .cause = trust.cause};
  if (!initialised || tensor.numel() * element_bytes(tensor.dtype()) != storage.promised_bytes) {
    storage.unset.assign(storage.promised_bytes, true);
    if (initialised) {
      mark_written(storage.unset, tensor);
    }
  }
  storages_[tensor.storage_id()] = std::move(storage);
}

void Audit::note_write(const Tensor& target, Trust trust) {
  Storage& storage = storages_.at(target.storage_id());
  storage.promised_bytes = std::max(storage.promised_bytes, end_byte(target));
  const bool whole = target.numel() * element_bytes(target.dtype()) == storage.promised_bytes;
  if (whole || trust.quality > storage.quality) {
    storage.quality = trust.quality;
    storage.cause = trust.cause;
  }
  storage.written_as = target.dtype();
  if (!storage.unset.empty()) {
    storage.unset.resize(storage.promised_bytes, true);
    mark_written(storage.unset, target);
  }
}

// `resize_` may have grown the storage, by bytes that nothing has written.
void Audit::note_growth(const Tensor& target) {
  const auto known = storages_.find(target.storage_id());
  if (known != storages_.end() && end_byte(target) > known->second.promised_bytes) {
    Storage& storage = known->second;
    storage.unset.resize(storage.promised_bytes, false);
    storage.promised_bytes = end_byte(target);
    storage.unset.resize(storage.promised_bytes, true);
  }
}

Quality Audit::run(const Node& node) {
  const Operator& op = *node.op;
  const Values arguments = evaluate_all(node.arguments, scope_);
  const Trust given = trust_in_operands(node);
  if (given.quality == Quality::unspecified && op.traits.data_dependent) {
    throw UndefinedBehaviour("a size or number that depends on unspecified values");
  }
  refuse_undefined_call(op, arguments);
  check_bases_of_writes(node);
  if (op.traits.hazard == Hazard::reinterprets && op.overload == "dtype" &&
      given.quality != Quality::exact && arguments[1] != arguments[0].as<Tensor>().dtype()) {
    throw UndefinedBehaviour("a bit-cast of rounded values");
  }
  if (op.traits.hazard == Hazard::reads_storage) {
    check_strided_view(node, arguments);
  }
  for (const Tensor& target : written_by(op, arguments)) {
    // What the write leaves of another dtype's open bits could not be told apart afterwards.
    Storage& storage = storages_.at(target.storage_id());
    if (storage.quality != Quality::unspecified && shows_open_bits(storage, target.dtype())) {
      storage.quality = Quality::unspecified;
      storage.cause = foreign_bits;
    }
  }
  const Values results = call_without_resizing(node, arguments);
  bind_results(node, results, scope_);
  note_bases(node);
  if (op.traits.writes_metadata) {
    note_growth(arguments[0].as<Tensor>());
  }
  return note_results(node, arguments, results, given);
}

Quality Audit::note_results(const Node& node, const Values& arguments, const Values& results,
                            Trust given) {
  const Operator& op = *node.op;
  const std::vector<Tensor> written = written_by(op, arguments);
  const auto is_new = [&](const Tensor& tensor) {
    return !storages_.contains(tensor.storage_id());
  };
  const std::vector<Tensor> tensors = tensors_in(results);
  if (written.empty() && !tensors.empty() && std::ranges::none_of(tensors, is_new)) {
    return Quality::exact;  // Views compute nothing.
  }
  // After a write the arguments no longer hold what went in, but they bound what came out.
  const bool is_cast =
      is_half(node.modes.autocast) && coarse_dtype(precision_, node, DType::float32).has_value();
  const bool rounds = given.quality == Quality::exact && !is_cast
                          ? !is_exact_call(op, arguments, results, precision_)
                          : op.traits.rounding != Rounding::never || precision_.all.has_value();
  Quality worst = rounds ? Quality::rounded : Quality::exact;
  const Trust usual{std::max(given.quality, worst), given.cause};
  const auto trust_at = [&](const Tensor& tensor, size_t position) {
    const bool drawn = draws_ == Draws::open && may_draw(node);
    if (!drawn && !has_unspecified_values(op, arguments, tensor, position)) {
      return usual;
    }
    worst = Quality::unspecified;
    return Trust{worst, drawn ? random_numbers : what_is_unspecified(op)};
  };
  for (size_t i = 0; i < results.size(); ++i) {
    const auto* tensor = results[i].get<Tensor>();
    if (tensor != nullptr && is_new(*tensor)) {
      note_new(*tensor, trust_at(*tensor, i), op.traits.hazard != Hazard::uninitialised);
    } else if (tensor == nullptr && i < node.results.size()) {
      numbers_[node.results[i]] = usual;
    }
  }
  for (size_t i = 0; i < written.size(); ++i) {
    note_write(written[i], trust_at(written[i], i));
  }
  return worst;
}

Audit::Checkpoint Audit::checkpoint(const Node& node) const {
  Checkpoint saved;
  for (const std::string& name : written_names(node)) {
    const auto& target = scope_.at(name).as<Tensor>();
    const std::span<const std::byte> bytes = target.storage();
    saved.emplace_back(storages_.at(target.storage_id()), std::vector(bytes.begin(), bytes.end()));
  }
  return saved;
}

void Audit::restore(const Checkpoint& checkpoint) {
  for (const auto& [storage, bytes] : checkpoint) {
    std::ranges::copy(bytes, storage.keep.storage().begin());
    storages_[storage.keep.storage_id()] = storage;
  }
}

namespace {

CallAudit audit_straight(const Case& test, const Call& call, Draws draws) {
  const GradMode no_grad(false);
  CallAudit result{.audit = Audit(make_inputs(test, call), draws, precision_of(test))};
  seed_libtorch(test.seed);
  try {
    for (const Node& node : test.graph.nodes) {
      if (const char* bug = is_on_gpu(test) ? eager_bug_on_gpu(node) : nullptr) {
        throw UndefinedBehaviour(bug);
      }
      result.nodes.push_back(result.audit.run(node));
    }
  } catch (const ProgramError& error) {
    result.error = error.what();
  } catch (const UndefinedBehaviour& error) {
    result.undefined = error.what();
  }
  if (!result.error && !result.undefined) {
    result.undefined = objection_of_autograd(test, call);
  }
  return result;
}

}  // namespace

CallAudit audit_call(const Case& test, const Call& call, Draws draws) {
  const bool has_rules = call.trains() || call.exported || call.again ||
                         std::ranges::any_of(test.inputs, &Input::kept);
  if (is_straight(test) && !has_rules) {
    return audit_straight(test, call, draws);
  }
  auto [flat, objection] = unrolled(test, call);
  CallAudit result = audit_straight(flat, flat.calls.front(), draws);
  if (objection) {
    result.undefined = std::move(objection);
  }
  result.unrolled = std::move(flat);
  return result;
}

}  // namespace skew
