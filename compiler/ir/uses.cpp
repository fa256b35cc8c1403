#include "compiler/ir/uses.h"

#include <numeric>

#include "base/algorithm.h"

namespace skew::compiler {
namespace {

// These templates serve constant and changeable steps alike.
template <typename AnySymbolic, typename Visit>
void for_each_leaf(AnySymbolic& value, const Visit& visit) {
  if (auto* items = std::get_if<Symbolics>(&value.data)) {
    for (auto& item : *items) {
      for_each_leaf(item, visit);
    }
  } else {
    visit(value);
  }
}

template <typename AnySymbolic, typename Visit>
void for_each_view(AnySymbolic& value, const Visit& visit) {
  for_each_leaf(value, [&](auto& leaf) {
    if (auto* view = std::get_if<View>(&leaf.data)) {
      visit(*view);
    }
  });
}

template <typename AnyStep>
auto computes_of(AnyStep& step) {
  auto* launch = std::get_if<Launch>(&step.action);
  auto* compute = std::get_if<Compute>(&step.action);
  return launch != nullptr ? std::span(launch->parts.data(), launch->parts.size())
                           : std::span(compute, compute != nullptr ? 1 : 0);
}

// `visit` gets a reference to a buffer's number, of whatever integer type.
template <typename AnyStep, typename Visit>
void for_each_read(AnyStep& step, const Visit& visit) {
  for (auto& compute : computes_of(step)) {
    for (auto& operation : compute.formula.operations) {
      if (operation.opcode == Opcode::load) {
        visit(operation.immediate);
      }
    }
  }
  if (auto* call = std::get_if<LibraryCall>(&step.action)) {
    for (auto& argument : call->arguments) {
      for_each_view(argument, [&](auto& view) { visit(view.buffer); });
    }
  } else if (auto* clone = std::get_if<Clone>(&step.action)) {
    visit(clone->from);
  } else if (auto* check = std::get_if<LayoutCheck>(&step.action)) {
    visit(check->view.buffer);
  } else if (auto* read = std::get_if<ReadNumber>(&step.action)) {
    visit(read->view.buffer);
  }
}

}  // namespace

std::vector<BufferId> buffers_read(const Step& step) {
  std::vector<BufferId> buffers;
  for_each_read(step, [&](int64_t buffer) { buffers.push_back(static_cast<BufferId>(buffer)); });
  return buffers;
}

std::vector<BufferId> buffers_written(const Step& step) {
  if (const auto* call = std::get_if<LibraryCall>(&step.action)) {
    return call->writes_first ? std::vector{call->arguments[0].get<View>()->buffer} : call->results;
  }
  if (const auto* clone = std::get_if<Clone>(&step.action)) {
    return {clone->to};
  }
  return mapped(computes_of(step), &Compute::buffer);
}

std::vector<BufferId> buffers_touched(const Step& step) {
  std::vector<BufferId> buffers = buffers_read(step);
  append(buffers, buffers_written(step));
  return buffers;
}

std::vector<bool> outliving_buffers(const Program& program, const Piece& piece) {
  std::vector<bool> outlives(program.buffers.size());
  for (const auto& result : program.results) {
    for_each_view(result.second, [&](const View& view) {
      outlives[view.buffer] = program.buffers[view.buffer].owner != Owner::caller;
    });
  }
  for (const auto* handovers : {&piece.takes, &piece.gives}) {
    for (const Handover& handover : *handovers) {
      outlives[handover.view.buffer] = true;
    }
  }
  return outlives;
}

Renaming::Renaming(const Program& program) : names_(program.buffers.size()) {
  std::iota(names_.begin(), names_.end(), 0);
}

void Renaming::apply(Step& step) const {
  const auto rename = [&](auto& buffer) { buffer = names_[buffer]; };
  for_each_read(step, rename);
  for (Compute& compute : computes_of(step)) {
    rename(compute.buffer);
  }
  if (auto* clone = std::get_if<Clone>(&step.action)) {
    rename(clone->to);
  }
}

void Renaming::apply_to_exits(Program& program, Piece& piece) const {
  const auto rename = [&](View& view) { view.buffer = names_[view.buffer]; };
  for (auto& result : program.results) {
    for_each_view(result.second, rename);
  }
  for (Handover& given : piece.gives) {
    rename(given.view);
  }
}

void for_each_size(const Layout& layout, const SizeVisitor& visit) {
  std::ranges::for_each(layout.size, visit);
  std::ranges::for_each(layout.stride, visit);
  visit(layout.offset);
}

void for_each_size(const Program& program, const Step& step, const SizeVisitor& visit) {
  for (const BufferId buffer : buffers_touched(step)) {
    visit(program.buffers[buffer].bytes);
  }
  for (const Compute& compute : computes_of(step)) {
    visit(compute.position);
    std::ranges::for_each(all_axes(compute), visit, &Axis::extent);
    std::ranges::for_each(compute.formula.operations, visit, &Operation::size);
  }
  const auto visit_leaf = [&](const Symbolic& leaf) {
    if (const auto* view = leaf.get<View>()) {
      for_each_size(view->layout, visit);
    } else if (const auto* size = leaf.get<Size>()) {
      visit(*size);
    }
  };
  std::visit(Overloaded{
                 [&](const LibraryCall& call) {
                   for (const Symbolic& argument : call.arguments) {
                     for_each_leaf(argument, visit_leaf);
                   }
                 },
                 [&](const Clone& clone) { visit(clone.bytes); },
                 [&](const LayoutCheck& check) { for_each_size(check.view.layout, visit); },
                 [&](const ReadNumber& read) { for_each_size(read.view.layout, visit); },
                 [&](const Assertion& assertion) { visit(assertion.condition.size); },
                 [](const auto&) {},
             },
             step.action);
}

std::optional<Symbol> symbol_bound_by(const Step& step) {
  if (const auto* call = std::get_if<LibraryCall>(&step.action)) {
    return call->count;
  }
  const auto* read = std::get_if<ReadNumber>(&step.action);
  return read != nullptr ? std::optional(read->symbol) : std::nullopt;
}

bool may_exit(const Step& step) {
  const auto* assertion = std::get_if<Assertion>(&step.action);
  return assertion != nullptr ? assertion->error.empty()
                              : std::holds_alternative<LayoutCheck>(step.action);
}

std::vector<Axis> all_axes(const Compute& compute) {
  std::vector<Axis> axes = compute.axes;
  for (const Operation& operation : compute.formula.operations) {
    append(axes, operation.axes);
  }
  return axes;
}

}  // namespace skew::compiler
