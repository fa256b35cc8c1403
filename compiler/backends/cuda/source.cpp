#include "compiler/backends/cuda/source.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/algorithm.h"

namespace skew::compiler::cuda {
namespace {

// The prelude has a type for each dtype, under the dtype's own name.
std::string_view type_name(DType dtype) {
  return dtype == DType::boolean ? "boolean" : dtype_names[dtype];
}

std::string constant_text(DType type, int64_t bits) {
  if (is_integral(type)) {
    return bits == std::numeric_limits<int64_t>::min() ? "-0x7fffffffffffffff - 1"
                                                       : std::to_string(bits);
  }
  const auto number = std::bit_cast<double>(bits);
  return std::isfinite(number) ? real_text(number) : formatted("__longlong_as_double({})", bits);
}

// The prelude's, or from `absolute` on the math library's.
std::string function_name(Opcode opcode, DType type) {
  constexpr auto renamed = std::to_array<std::pair<Opcode, std::string_view>>({
      {Opcode::absolute, "fabs"},
      {Opcode::square_root, "sqrt"},
      {Opcode::round, "rint"},
      {Opcode::copy_sign, "copysign"},
  });
  if (opcode < Opcode::absolute) {
    return formatted("op_{}", opcode_names[opcode]);
  }
  const auto* other = std::ranges::find_if(renamed, [&](auto row) { return row.first == opcode; });
  return formatted("{}{}", other != renamed.end() ? other->second : opcode_names[opcode],
                   type == DType::float32 ? "f" : "");
}

class Printer {
 public:
  explicit Printer(const ThreadKernel& thread)
      : thread_(thread),
        kernel_(thread.kernel),
        declared_(kernel_.registers.size()),
        is_truth_(declared_) {}

  Source print() {
    for (const BlockSize& constant : kernel_.block_sizes) {
      line(1, formatted("constexpr int64 {} = {};", constant.name, constant.value));
    }
    print(kernel_.body, 1);
    std::vector<std::string> parameters;
    parameters.reserve(source_.buffers.size() + source_.symbols.size() + 1);
    for (size_t i = 0; i < source_.buffers.size(); ++i) {
      parameters.push_back(formatted("char* __restrict__ b{}", i));
    }
    for (size_t i = 0; i < source_.symbols.size(); ++i) {
      parameters.push_back(formatted("int64 s{}", i));
    }
    if (source_.checks_indices) {
      parameters.emplace_back("int* failed");
    }
    source_.text =
        formatted("extern \"C\" __global__ void __launch_bounds__({}) KERNEL({}) {{\n{}}}\n",
                  thread_.threads, join(parameters, ", "), body_);
    return std::move(source_);
  }

 private:
  void line(size_t depth, std::string_view text) {
    body_ += formatted("{:{}}{}\n", "", 2 * depth, text);
  }

  static size_t ordinal(std::vector<int32_t>& known, int64_t number) {
    if (!contains(known, number)) {
      known.push_back(static_cast<int32_t>(number));
    }
    return std::ranges::find(known, number) - known.begin();
  }

  std::string pointer(const Instruction& access) {
    return formatted("({}*)b{} + r{}", type_name(access.type),
                     ordinal(source_.buffers, access.immediate), access.operands[0]);
  }

  void open(const Loop& loop, size_t depth) {
    if (is_truth_[loop.extent]) {
      line(depth, formatted("if (r{}) {{", loop.extent));
      line(depth + 1, formatted("constexpr int64 r{} = 0;", loop.index));
    } else {
      line(depth, formatted("#pragma unroll {}", loop.unroll));
      line(depth,
           formatted("for (int64 r{0} = 0; r{0} < r{1}; ++r{0}) {{", loop.index, loop.extent));
    }
  }

  void print(const std::vector<Statement>& body, size_t depth) {
    for (const Statement& statement : body) {
      if (const auto* loop = std::get_if<Loop>(&statement)) {
        open(*loop, depth);
        print(loop->body, depth + 1);
        line(depth, "}");
      } else {
        line(depth, statement_of(std::get<Instruction>(statement)));
      }
    }
  }

  std::string statement_of(const Instruction& instruction) {
    const auto [x, y, z] = instruction.operands;
    const Register result = instruction.result;
    const std::string_view element = type_name(instruction.type);
    switch (instruction.opcode) {
      case Opcode::store:
        return formatted("*({}) = narrow<{}>(r{});", pointer(instruction), element, y);
      case Opcode::load_vector:
        return formatted("auto r{} = *(Vector<{}, r{}>*)({});", result, element, y,
                         pointer(instruction));
      case Opcode::new_vector:
        return formatted("Vector<{}, r{}> r{};", element, x, result);
      case Opcode::set_element:
        return formatted("r{}.at[r{}] = narrow<{}>(r{});", x, y, element, z);
      case Opcode::store_vector:
        return formatted("*(decltype(r{0})*)({1}) = r{0};", y, pointer(instruction));
      default:
        break;
    }
    if (declared_[result]) {
      return formatted("r{} = {};", result, value_of(instruction));
    }
    declared_[result] = true;
    is_truth_[result] =
        compares(instruction.opcode) || (instruction.opcode == Opcode::bit_and && is_truth_[x]);
    const bool is_constant =
        instruction.opcode == Opcode::constant && is_integral(instruction.type);
    return formatted("{}{} r{} = {};", is_constant ? "constexpr " : "",
                     type_name(kernel_.registers[result]), result, value_of(instruction));
  }

  std::string value_of(const Instruction& instruction) {
    const auto [x, y, z] = instruction.operands;
    switch (instruction.opcode) {
      case Opcode::constant:
        return constant_text(instruction.type, instruction.immediate);
      case Opcode::size:
        return formatted("s{}", ordinal(source_.symbols, instruction.immediate));
      case Opcode::block_size:
        return kernel_.block_sizes[instruction.immediate].name;
      case Opcode::thread_index:
        return "threadIdx.x";
      case Opcode::block_index:
        return "blockIdx.x";
      case Opcode::load:
        return formatted("widen(*({}))", pointer(instruction));
      case Opcode::get_element:
        return formatted("widen(r{}.at[r{}])", x, y);
      case Opcode::assign:
        return formatted("r{}", x);
      case Opcode::check_index:
        source_.checks_indices = true;
        return formatted("check_index(r{}, r{}, failed)", x, y);
      case Opcode::combine_lanes:
        return formatted(
            "combine_lanes<{}, r{}, r{}>(r{}, [](auto a, auto b) {{ return {}(a, b); }})",
            thread_.threads, y, z, x,
            function_name(static_cast<Opcode>(instruction.immediate), instruction.type));
      case Opcode::cast:
        return formatted("widen(narrow<{}>(r{}))", type_name(instruction.type), x);
      case Opcode::select:
        return formatted("r{} ? r{} : r{}", x, y, z);
      default:
        return formatted("{}(r{}{})", function_name(instruction.opcode, instruction.type), x,
                         y < 0 ? "" : formatted(", r{}", y));
    }
  }

  const ThreadKernel& thread_;
  const Kernel& kernel_;
  std::vector<bool> declared_;  // By register.
  std::vector<bool> is_truth_;
  std::string body_;
  Source source_;
};

}  // namespace

Source source_of(const ThreadKernel& thread) {
  return Printer(thread).print();
}

}  // namespace skew::compiler::cuda
