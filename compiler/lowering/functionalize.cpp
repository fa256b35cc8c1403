#include "compiler/lowering/functionalize.h"

namespace skew::compiler {

BufferId Functionalizer::first_version(BufferId buffer) const {
  const auto found = first_.find(buffer);
  return found == first_.end() ? buffer : found->second;
}

Symbolic Functionalizer::current(Symbolic value) const {
  if (auto* view = std::get_if<View>(&value.data)) {
    if (const auto latest = latest_.find(first_version(view->buffer)); latest != latest_.end()) {
      view->buffer = latest->second;
    }
  }
  return value;
}

// Nothing is known of what else lies in an argument's storage, so its versions are plain bytes.
View Functionalizer::next_version(const View& target) {
  const Buffer old = program_.buffers[target.buffer];
  const bool of_argument = old.owner == Owner::caller;
  const Prediction whole = of_argument ? Prediction{DType::uint8, {{old.bytes}, {1}, 0}}
                                       : Prediction{old.whole.dtype, old.whole.layout};
  View next = target;
  next.buffer = emit_.adopt(whole, old.bytes, Owner::runtime).buffer;
  program_.buffers[next.buffer].version_of = of_argument ? target.buffer : old.version_of;
  return next;
}

void Functionalizer::assign(const View& target, const View& source) {
  SizeContext& sizes = emit_.sizes();
  if (is_empty(sizes, target.layout.size)) {
    return;
  }
  const View next = next_version(target);
  const Size bytes = emit_.bytes_of(target);
  const Size written = product(target.layout.size) * element_bytes(target.dtype);
  const bool replaces_all = !program_.buffers[next.buffer].version_of &&
                            sizes.simplified(written) == sizes.simplified(bytes);
  if (!replaces_all) {
    emit_.add_step({Clone{target.buffer, next.buffer, bytes}});
  }
  emit_.copy_into(next, source, replaces_all);
  const BufferId first = first_version(target.buffer);
  first_[next.buffer] = first;
  latest_[first] = next.buffer;
}

// 1 + offset + the sum of (size - 1) * stride.
Size Functionalizer::clone_length(const Layout& layout) const {
  Layout counted = layout;
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    if (emit_.has_fault(Fault::clone_unit_dim) && layout.size[dim] == 1 &&
        !layout.stride[dim].is_constant()) {
      counted.size[dim] = 2;
    }
  }
  return span_of(counted);
}

void Functionalizer::call_kernel(const Operator& op, Symbolics arguments) {
  const View target = std::get<View>(arguments[0].data);
  if (is_empty(emit_.sizes(), target.layout.size)) {
    emit_.add_step({LibraryCall{.op = &op, .arguments = std::move(arguments)}});  // It may raise.
    return;
  }
  const Size bytes = clone_length(target.layout) * element_bytes(target.dtype);
  const View clone = emit_.adopt({target.dtype, target.layout}, bytes, Owner::runtime);
  emit_.add_step({Clone{target.buffer, clone.buffer, bytes}});
  arguments[0] = {clone};
  emit_.add_step({LibraryCall{.op = &op, .arguments = std::move(arguments), .writes_first = true}});
  assign(target, clone);
}

void Functionalizer::write_back() {
  for (TensorArgument& argument : program_.tensors) {
    const auto latest = latest_.find(argument.view.buffer);
    if (latest == latest_.end()) {
      continue;
    }
    argument.is_written = !emit_.has_fault(Fault::inputs_assumed_disjoint);
    if (latest->second != latest->first && !emit_.has_fault(Fault::lost_write_back)) {
      emit_.add_step({Clone{latest->second, latest->first, emit_.bytes_of(argument.view)}});
    }
    latest->second = latest->first;
  }
}

}  // namespace skew::compiler
