#include "compiler/runtime/execute.h"

#include <algorithm>
#include <map>

#include "base/algorithm.h"
#include "compiler/errors.h"
#include "graph/torch/gpu.h"
#include "graph/value/strides.h"

namespace skew::compiler {
namespace {

class Execution {
 public:
  Execution(const Executable& executable, Ints symbols, const Scope& values)
      : executable_(executable),
        program_(executable.program),
        known_(std::move(symbols)),
        symbols_(known_),
        bound_(symbols_.size()),
        tensors_(program_.buffers.size()),
        memory_(program_.buffers.size()) {
    for (const TensorArgument& argument : program_.tensors) {
      const auto& tensor = values.at(argument.name).as<Tensor>();
      hold(argument.view.buffer, tensor);
      objects_[argument.view.identity] = tensor;
      for (const Source& source : argument.sources) {
        if (source.binds) {
          bound_[*source.binds] = true;
        }
      }
    }
  }

  std::optional<Lessons> run(Scope& values) {
    for (size_t i = 0; i < program_.pieces.size(); ++i) {
      if (!run(program_.pieces[i], *executable_.code[i])) {
        return lessons();
      }
    }
    for (const auto& [name, value] : program_.results) {
      const auto* view = value.get<View>();
      if (view != nullptr && !objects_.contains(view->identity)) {
        objects_[view->identity] = tensor_of(*view);
      }
      values[name] = view != nullptr ? objects_[view->identity] : value_of(value);
    }
    return std::nullopt;
  }

 private:
  // Returns false for a side exit.
  bool run(const Piece& piece, const Code& code) {
    code_ = &code;
    next_kernel_ = 0;
    for (const Symbol symbol : counted_) {
      symbols_[symbol] = contains(piece.symbols, symbol) ? known_[symbol] : 0;
    }
    for (const Handover& taken : piece.takes) {
      assert_layout(handed_.at(taken.name), taken.view, "a piece was handed");
      hold(taken.view.buffer, handed_.at(taken.name));
    }
    for (const Step& step : piece.steps) {
      if (!std::visit([&](const auto& action) { return perform(action); }, step.action)) {
        return false;
      }
      for (const BufferId buffer : step.last_uses) {
        hold(buffer, {});
      }
    }
    symbols_ = known_;
    for (const Handover& given : piece.gives) {
      handed_[given.name] = tensor_of(given.view);
    }
    return true;
  }

  Lessons lessons() const {
    const auto observed = [&](Symbol symbol) {
      return bound_[symbol] ? std::optional(known_[symbol]) : std::nullopt;
    };
    return {mapped(program_.sizes.unbacked_symbols(), observed), stop_at_};
  }

  int64_t number_of(const Size& size) const {
    if (const std::optional<int64_t> number = evaluate(size, symbols_)) {
      return *number;
    }
    throw ProgramError("an integer expression overflows 64 bits");
  }

  Ints numbers_of(const Sizes& sizes) const {
    return mapped(sizes, [&](const Size& size) { return number_of(size); });
  }

  void bind(Symbol symbol, int64_t value) {
    symbols_[symbol] = known_[symbol] = value;
    counted_.push_back(symbol);
    bound_[symbol] = true;
  }

  void hold(BufferId buffer, Tensor tensor) {
    const std::span<std::byte> storage =
        tensor.defined() ? tensor.storage() : std::span<std::byte>();
    memory_[buffer] = {storage.data(), std::ssize(storage)};
    tensors_[buffer] = std::move(tensor);
  }

  // On first use, since an empty buffer has no kernel that would ask for it.
  void ensure_memory(BufferId id) {
    const Buffer& buffer = program_.buffers[id];
    if (!tensors_[id].defined() && buffer.owner == Owner::runtime) {
      hold(id, buffer.donor ? tensors_[*buffer.donor] : allocate(number_of(buffer.bytes)));
    }
  }

  Tensor allocate(int64_t bytes) const {
    constexpr uint8_t poison = 0x5a;
    Tensor storage =
        executable_.uses_gpu ? allocate_on_gpu(bytes) : Tensor::allocate(DType::uint8, bytes);
    if (executable_.poisons_memory) {
      fill_bytes(storage, poison);
    }
    return storage;
  }

  Tensor tensor_of(const View& view) {
    ensure_memory(view.buffer);
    try {
      Tensor tensor = tensors_[view.buffer].on_storage(view.dtype, numbers_of(view.layout.size),
                                                       numbers_of(view.layout.stride),
                                                       number_of(view.layout.offset));
      tensor.set_lazy_flags(view.conj, false);
      return tensor;
    } catch (const ProgramError& error) {
      throw AccessError(error.what());
    }
  }

  Value value_of(const Symbolic& value) {
    return std::visit(Overloaded{
                          [](const Value& constant) { return constant; },
                          [&](const Size& size) { return Value(number_of(size)); },
                          [&](const View& view) { return Value(tensor_of(view)); },
                          [&](const Symbolics& items) { return Value(values_of(items)); },
                      },
                      value.data);
  }

  Values values_of(const Symbolics& items) {
    return mapped(items, [&](const Symbolic& item) { return value_of(item); });
  }

  // Returns the predicted strides.
  Ints assert_layout(const Tensor& actual, const View& view, std::string_view event) const {
    const Ints size = numbers_of(view.layout.size);
    Ints stride = numbers_of(view.layout.stride);
    const auto fail = [&](std::string_view what, const auto& found, const auto& predicted) {
      throw LayoutError(
          formatted("{} {} {} where the compiler predicted {}", event, what, found, predicted));
    };
    if (actual.dtype() != view.dtype) {
      fail("dtype", dtype_names[actual.dtype()], dtype_names[view.dtype]);
    }
    if (!std::ranges::equal(actual.size(), size)) {
      fail("sizes", bracketed(actual.size()), bracketed(size));
    }
    if (!same_significant_strides(size, actual.stride(), stride)) {
      fail("strides", bracketed(actual.stride()), bracketed(stride));
    }
    if (actual.offset() != 0 || actual.is_conj() != view.conj) {
      fail("offset and conjugation",
           join(std::array<int64_t, 2>{actual.offset(), actual.is_conj() ? 1 : 0}, ", "),
           view.conj ? "0, 1" : "0, 0");
    }
    return stride;
  }

  // Each returns false for a side exit.
  static bool perform(const Compute& /*compute*/) {
    throw std::logic_error("a formula was not made into a kernel");
  }

  bool perform(const Launch& launch) {
    for (const Compute& part : launch.parts) {
      ensure_memory(part.buffer);
    }
    if (!code_->run(next_kernel_++, memory_, symbols_)) {
      throw ProgramError("an index is out of range");
    }
    return true;
  }

  bool perform(const Clone& clone) {
    ensure_memory(clone.to);
    const int64_t bytes = number_of(clone.bytes);
    if (bytes > std::min(memory_[clone.from].bytes, memory_[clone.to].bytes)) {
      throw AccessError("a clone reaches past its storage");
    }
    if (bytes > 0) {
      copy_bytes(tensors_[clone.from], tensors_[clone.to], bytes);
    }
    return true;
  }

  bool perform(const LibraryCall& call) {
    const Values results = call.op->call(values_of(call.arguments));
    for (size_t i = 0; i < call.results.size(); ++i) {
      hold(call.results[i], results[i].as<Tensor>());
    }
    if (call.count) {
      bind(*call.count, results[0].as<Tensor>().size()[0]);
    }
    return true;
  }

  bool perform(const LayoutCheck& check) {
    const Tensor& actual = tensors_[check.view.buffer];
    const Ints stride = assert_layout(actual, check.view, check.event);
    // No kernel promises the strides that address nothing, yet later layouts may follow them. The
    // node then runs between two programs, and the next is compiled for what it really returns.
    if (!std::ranges::equal(actual.stride(), stride)) {
      stop_at_ = check.node;
    }
    return !stop_at_;
  }

  bool perform(const ReadNumber& read) {
    bind(read.symbol, read_integer(read.view.dtype, tensor_of(read.view).packed().data()));
    return true;
  }

  bool perform(const Assertion& assertion) const {
    const bool holds = assertion.condition.holds_at(number_of(assertion.condition.size));
    if (!holds && !assertion.error.empty()) {
      throw ProgramError(assertion.error);
    }
    return holds;
  }

  const Executable& executable_;
  const Program& program_;
  Ints known_;                   // By symbol.
  Ints symbols_;                 // The same, as far as the running piece can see them.
  std::vector<Symbol> counted_;  // Those that steps have bound.
  std::vector<bool> bound_;
  std::vector<Tensor> tensors_;  // By buffer: any tensor on its storage.
  std::vector<Memory> memory_;
  std::map<int, Tensor> objects_;  // By identity.
  std::map<BufferId, Tensor> handed_;
  const Code* code_ = nullptr;
  size_t next_kernel_ = 0;
  std::optional<size_t> stop_at_;
};

}  // namespace

std::optional<Lessons> execute(const Executable& executable, Ints symbols, Scope& values) {
  return Execution(executable, std::move(symbols), values).run(values);
}

}  // namespace skew::compiler
