#include "oracle/judge/structure.h"

#include <map>

#include "base/algorithm.h"
#include "graph/value/strides.h"
#include "oracle/signature.h"

namespace skew {
namespace {

using Aspect = Focus::Aspect;

Outcome difference(Verdict verdict, Focus focus, std::string_view what, std::string_view eager,
                   std::string_view compiled) {
  return {.verdict = verdict,
          .detail = formatted("{}\n  eager:    {}\n  compiled: {}", what, eager, compiled),
          .contrasts = {{std::string(what), std::string(eager), std::string(compiled)}},
          .focus = std::move(focus)};
}

std::string ending_of(const Observation& observation) {
  return observation.failure ? "raises: " + one_line(first_line(observation.failure->message))
                             : "returns";
}

std::optional<Outcome> compare_failures(const Observation& eager, const Observation& compiled) {
  Verdict verdict = Verdict::missing_error;
  if (compiled.failure) {
    switch (compiled.failure->type) {
      case Failure::Class::internal:
        verdict = Verdict::compile_error;
        break;
      case Failure::Class::layout_assert:
        verdict = Verdict::layout_assert;
        break;
      case Failure::Class::crash:
        verdict = Verdict::crash;
        break;
      case Failure::Class::hang:
        verdict = Verdict::hang;
        break;
      default:
        if (eager.failure) {
          return std::nullopt;
        }
        verdict = Verdict::spurious_error;
    }
  }
  Outcome outcome =
      difference(verdict, {}, "how the call ends", ending_of(eager), ending_of(compiled));
  const Failure failure = compiled.failure.value_or(eager.failure.value_or(Failure()));
  outcome.stage = failure.stage;
  outcome.frame = failure.frame;
  outcome.cause = failure.message;
  return outcome;
}

std::vector<Slot> all_slots(const Observation& observation) {
  std::vector<Slot> slots;
  slots.reserve(observation.outputs.size() + observation.inputs.size());
  for (size_t i = 0; i < observation.outputs.size(); ++i) {
    slots.push_back({Slot::Part::output, i});
  }
  for (size_t i = 0; i < observation.inputs.size(); ++i) {
    slots.push_back({Slot::Part::input, i});
  }
  return slots;
}

std::string type_text(const Snapshot& snapshot) {
  return formatted("{}{}", dtype_names[snapshot.dtype],
                   snapshot.is_tensor ? "" : " (a Python number)");
}

std::string layout_text(const Snapshot& snapshot) {
  return formatted("size {}, stride {}, offset {}", bracketed(snapshot.size),
                   bracketed(snapshot.stride), snapshot.offset);
}

std::optional<Outcome> compare_types(const SlotNames& names, const Slot& slot,
                                     const Snapshot& eager, const Snapshot& compiled) {
  if (eager.size != compiled.size) {
    return difference(slot.is_input() ? Verdict::mutation : Verdict::shape, {Aspect::size, {slot}},
                      "the size of " + slot.title_in(names), bracketed(eager.size),
                      bracketed(compiled.size));
  }
  if (eager.dtype != compiled.dtype || eager.is_tensor != compiled.is_tensor) {
    return difference(Verdict::dtype, {Aspect::dtype, {slot}},
                      "the dtype of " + slot.title_in(names), type_text(eager),
                      type_text(compiled));
  }
  if (eager.bytes.size() != compiled.bytes.size()) {
    return difference(Verdict::mutation, {Aspect::storage_size, {slot}},
                      "the storage of " + slot.title_in(names), counted(eager.bytes.size(), "byte"),
                      counted(compiled.bytes.size(), "byte"));
  }
  return std::nullopt;
}

// Whether some byte belongs to an element of each.
bool overlap(const Snapshot& left, const Snapshot& right) {
  const int64_t left_width = element_bytes(left.dtype);
  const int64_t right_width = element_bytes(right.dtype);
  std::vector<bool> taken(storage_end(left.size, left.stride, left.offset) * left_width);
  for_each_position(left.size, left.stride, left.offset, [&](int64_t position) {
    std::fill_n(taken.begin() + (position * left_width), left_width, true);
  });
  bool found = false;
  for_each_position(right.size, right.stride, right.offset, [&](int64_t position) {
    const int64_t end = std::min((position + 1) * right_width, std::ssize(taken));
    for (int64_t byte = position * right_width; byte < end; ++byte) {
      found = found || taken[byte];
    }
  });
  return found;
}

// Disjoint parts of one storage behave as separate tensors do.
std::optional<Outcome> compare_aliasing(const SlotNames& names, const std::vector<Slot>& slots,
                                        const Observation& eager, const Observation& compiled) {
  for (size_t i = 0; i < slots.size(); ++i) {
    for (size_t j = i + 1; j < slots.size(); ++j) {
      const auto share = [&](const Observation& side) {
        return slots[i].in(side).storage >= 0 &&
               slots[i].in(side).storage == slots[j].in(side).storage;
      };
      const Observation& sharing = share(eager) ? eager : compiled;
      if (share(eager) != share(compiled) && overlap(slots[i].in(sharing), slots[j].in(sharing))) {
        return difference(Verdict::alias, {Aspect::sharing, {slots[i], slots[j]}},
                          formatted("whether {} and {} share memory", slots[i].title_in(names),
                                    slots[j].title_in(names)),
                          share(eager) ? "yes" : "no", share(compiled) ? "yes" : "no");
      }
    }
  }
  return std::nullopt;
}

std::optional<Outcome> compare_predictions(const Observation& compiled) {
  for (const auto& [name, op, real, predicted] : compiled.predictions) {
    Verdict verdict = Verdict::stride;
    if (real.size != predicted.size) {
      verdict = Verdict::shape;
    } else if (real.dtype != predicted.dtype) {
      verdict = Verdict::dtype;
    } else if (same_significant_strides(real.size, real.stride, predicted.stride)) {
      continue;
    }
    Outcome outcome = difference(verdict, {.aspect = Aspect::prediction, .result = name},
                                 "what is predicted for result " + name,
                                 formatted("{}, {}", type_text(real), layout_text(real)),
                                 formatted("{}, {}", type_text(predicted), layout_text(predicted)));
    outcome.frame = signature_name(op.substr(0, op.find('.')), verdict);
    return outcome;
  }
  return std::nullopt;
}

std::optional<Outcome> compare_facts(const Observation& eager, const Observation& compiled) {
  if (eager.facts == compiled.facts) {
    return std::nullopt;
  }
  using Texts = std::pair<std::string_view, std::string_view>;
  std::map<std::string_view, Texts> texts;
  for (const auto& [side, text] : {std::pair(&eager, &Texts::first), {&compiled, &Texts::second}}) {
    for (const Fact& fact : side->facts) {
      texts.try_emplace(fact.name, "nothing", "nothing").first->second.*text = fact.text;
    }
  }
  for (const Observation* side : {&eager, &compiled}) {
    for (const Fact& fact : side->facts) {
      if (const auto [left, right] = texts[fact.name]; left != right) {
        return difference(fact.verdict, {.aspect = Aspect::fact, .result = fact.name}, fact.name,
                          left, right);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

SlotNames::SlotNames(const Case& test)
    : outputs(test.graph.outputs), inputs(mapped(test.inputs, &Input::name)) {
  for (const std::string& variable : assigned_variables(test.graph)) {
    outputs.push_back(formatted("{} (as its home has it afterwards)", variable));
  }
  trains = std::ranges::all_of(
      test.calls, [](const Call& call) { return call.training.optimizer != Optimizer::none; });
}

const Snapshot& Slot::in(const Observation& observation) const {
  if (is_gradient()) {
    return observation.gradients.at(index);
  }
  return (is_input() ? observation.inputs : observation.outputs).at(index);
}

std::string Slot::title_in(const SlotNames& names) const {
  constexpr auto parts = names_of<Part>("part", "output", "input", "the gradient by");
  return formatted("{} {}", is_gradient() && names.trains ? "the trained" : parts[part],
                   name_in(names));
}

std::optional<Outcome> compare_structure(const SlotNames& names, const Observation& eager,
                                         const Observation& compiled) {
  if (eager.failure || compiled.failure) {
    return compare_failures(eager, compiled);
  }
  if (std::optional<Outcome> found = compare_predictions(compiled)) {
    return found;
  }
  if (eager.outputs.size() != compiled.outputs.size()) {
    return compare_facts(eager, compiled)
        .value_or(difference(Verdict::shape, {Aspect::output_count}, "the number of outputs",
                             std::to_string(eager.outputs.size()),
                             std::to_string(compiled.outputs.size())));
  }
  const std::vector<Slot> slots = all_slots(eager);
  for (const Slot& slot : slots) {
    if (std::optional<Outcome> found =
            compare_types(names, slot, slot.in(eager), slot.in(compiled))) {
      return found;
    }
  }
  if (std::optional<Outcome> found = compare_facts(eager, compiled)) {
    return found;
  }
  if (std::optional<Outcome> found = compare_aliasing(names, slots, eager, compiled)) {
    return found;
  }
  // After aliasing, since an input that is wrongly returned as it is brings its flag along.
  for (const Slot& slot : slots) {
    if (const bool wanted = slot.in(eager).requires_grad;
        wanted != slot.in(compiled).requires_grad) {
      return difference(Verdict::gradient, {Aspect::requires_grad, {slot}},
                        "requires_grad of " + slot.title_in(names), to_text(Value(wanted)),
                        to_text(Value(!wanted)));
    }
  }
  for (const Slot& slot : slots) {
    const Snapshot& left = slot.in(eager);
    const Snapshot& right = slot.in(compiled);
    if (!same_significant_strides(left.size, left.stride, right.stride) ||
        (left.offset != right.offset && element_count(left.size) > 0)) {
      return difference(slot.is_input() ? Verdict::mutation : Verdict::stride,
                        {Aspect::layout, {slot}}, "the layout of " + slot.title_in(names),
                        layout_text(left), layout_text(right));
    }
  }
  return std::nullopt;
}

std::vector<Slot> differing_slots(const Observation& eager, const Observation& compiled) {
  std::vector<Slot> slots = all_slots(eager);
  // Autograd itself holds a gradient to its input's size and dtype.
  for (size_t i = 0; i < std::min(eager.gradients.size(), compiled.gradients.size()); ++i) {
    slots.push_back({Slot::Part::gradient, i});
  }
  std::erase_if(slots,
                [&](const Slot& slot) { return slot.in(eager).bytes == slot.in(compiled).bytes; });
  return slots;
}

}  // namespace skew
