#include "compiler/backends/llvm/codegen.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <vector>

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>

#include "base/algorithm.h"
#include "compiler/backends/approximations.h"
#include "compiler/backends/llvm/functions.h"
#include "compiler/backends/llvm/handles.h"
#include "compiler/backends/math.h"

namespace skew::compiler {
namespace {

using Ref = LLVMValueRef;

// By opcode, from `absolute` on.
constexpr std::array<std::string_view, 6> intrinsics{"llvm.fabs", "llvm.sqrt",  "llvm.floor",
                                                     "llvm.ceil", "llvm.trunc", "llvm.nearbyint"};

// Each register is a stack slot, which the optimiser turns into SSA form. The meaning of each
// opcode is the interpreter's.
class FunctionWriter {
 public:
  FunctionWriter(LLVMModuleRef module, const Kernel& kernel, const std::string& name,
                 Reductions reductions)
      : context_(LLVMGetModuleContext(module)),
        owner_(LLVMCreateBuilderInContext(context_)),
        builder_(owner_.get()),
        int64_(LLVMInt64TypeInContext(context_)),
        double_(LLVMDoubleTypeInContext(context_)),
        kernel_(kernel),
        reductions_(reductions) {
    std::array parameters{LLVMPointerType(int64_, 0), LLVMPointerType(int64_, 0), int64_, int64_};
    function_ = LLVMAddFunction(module, name.c_str(),
                                LLVMFunctionType(int64_, parameters.data(), parameters.size(), 0));
  }

  void write() {
    check_names(kernel_);
    LLVMPositionBuilderAtEnd(builder_, new_block());
    slots_ = mapped(kernel_.registers,
                    [&](DType type) { return LLVMBuildAlloca(builder_, stored_type(type), ""); });
    load_addresses();
    write(kernel_.body);
    LLVMBuildRet(builder_, integer(1));
  }

 private:
  LLVMBasicBlockRef new_block() { return LLVMAppendBasicBlockInContext(context_, function_, ""); }
  Ref integer(int64_t value) const { return LLVMConstInt(int64_, value, 1); }
  Ref get(Register from) {
    return LLVMBuildLoad2(builder_, stored_type(kernel_.registers[from]), slots_[from], "");
  }
  void set(Register to, Ref value) { LLVMBuildStore(builder_, value, slots_[to]); }
  Ref compare(LLVMIntPredicate test, Ref x, Ref y) {
    return LLVMBuildICmp(builder_, test, x, y, "");
  }
  Ref compare(LLVMRealPredicate test, Ref x, Ref y) {
    return LLVMBuildFCmp(builder_, test, x, y, "");
  }
  Ref choose(Ref test, Ref x, Ref y) { return LLVMBuildSelect(builder_, test, x, y, ""); }
  Ref truth(Ref bit) { return LLVMBuildZExt(builder_, bit, int64_, ""); }
  Ref binary(LLVMOpcode opcode, Ref x, Ref y) { return LLVMBuildBinOp(builder_, opcode, x, y, ""); }
  Ref to_real(Ref x, LLVMTypeRef type) { return LLVMBuildFPCast(builder_, x, type, ""); }

  // The half types are stored as their bits.
  LLVMTypeRef stored_type(DType dtype) const {
    if (is_integral(dtype) || is_half(dtype)) {
      return LLVMIntTypeInContext(context_, 8 * element_bytes(dtype));
    }
    return dtype == DType::float64 ? double_ : LLVMFloatTypeInContext(context_);
  }

  Ref parameter_word(unsigned parameter, int64_t index) {
    Ref position = integer(index);
    return LLVMBuildLoad2(
        builder_, int64_,
        LLVMBuildGEP2(builder_, int64_, LLVMGetParam(function_, parameter), &position, 1, ""), "");
  }

  // Once, on entry: in a loop, the optimiser would have to fear that a store changes them.
  void load_addresses() {
    static_assert(sizeof(Memory) == 2 * sizeof(int64_t) && offsetof(Memory, data) == 0);
    for (const int64_t buffer : buffers_of(kernel_.body)) {
      addresses_[buffer] = parameter_word(0, 2 * buffer);
    }
  }

  Ref element(const Instruction& access, Ref position) {
    LLVMTypeRef type = stored_type(access.type);
    Ref base =
        LLVMBuildIntToPtr(builder_, addresses_.at(access.immediate), LLVMPointerType(type, 0), "");
    return LLVMBuildGEP2(builder_, type, base, &position, 1, "");
  }

  template <typename Function>
  Ref call_function(Function* address, LLVMTypeRef result, std::array<Ref, 2> arguments) {
    std::array types{LLVMTypeOf(arguments[0]), LLVMTypeOf(arguments[1])};
    LLVMTypeRef type = LLVMFunctionType(result, types.data(), 2, 0);
    Ref callee =
        LLVMConstIntToPtr(integer(std::bit_cast<int64_t>(address)), LLVMPointerType(type, 0));
    return LLVMBuildCall2(builder_, type, callee, arguments.data(), 2, "");
  }

  Ref widen(Ref stored, DType dtype) {
    if (is_half(dtype)) {
      Ref wide =
          call_function(widen_half, double_, {integer(static_cast<int64_t>(dtype)), truth(stored)});
      return to_real(wide, stored_type(DType::float32));
    }
    if (dtype == DType::boolean) {
      return truth(compare(LLVMIntNE, stored, LLVMConstNull(LLVMTypeOf(stored))));
    }
    return is_integral(dtype)
               ? LLVMBuildIntCast2(builder_, stored, int64_, dtype == DType::uint8 ? 0 : 1, "")
               : stored;
  }

  Ref narrow(Ref value, DType dtype) {
    if (is_half(dtype)) {
      value = call_function(narrow_to_half, int64_,
                            {integer(static_cast<int64_t>(dtype)), to_real(value, double_)});
    }
    return LLVMTypeOf(value) == int64_
               ? LLVMBuildIntCast2(builder_, value, stored_type(dtype), 1, "")
               : to_real(value, stored_type(dtype));
  }

  Ref cast(Ref x, DType to) {
    const bool from_integer = LLVMTypeOf(x) == int64_;
    if (to == DType::boolean) {
      Ref zero = LLVMConstNull(LLVMTypeOf(x));
      return truth(from_integer ? compare(LLVMIntNE, x, zero) : compare(LLVMRealUNE, x, zero));
    }
    if (from_integer && !is_integral(to)) {
      x = LLVMBuildSIToFP(builder_, x, stored_type(arithmetic_type(to)), "");
    } else if (!from_integer && is_integral(to)) {
      x = call_intrinsic(builder_, "llvm.fptosi.sat", {x}, {int64_, LLVMTypeOf(x)});
    }
    return widen(narrow(x, to), to);
  }

  // The divisors 0 and -1 would trap; for both, the quotient is the product.
  Ref divide_integers(Opcode opcode, Ref x, Ref y) {
    Ref trivial = compare(LLVMIntULE, binary(LLVMAdd, y, integer(1)), integer(1));
    Ref divisor = choose(trivial, integer(1), y);
    Ref rest = binary(LLVMSRem, x, divisor);
    if (opcode == Opcode::remainder) {
      return rest;
    }
    Ref quotient = binary(LLVMSDiv, x, divisor);
    if (opcode == Opcode::floor_divide) {
      Ref signs_differ = compare(LLVMIntSLT, binary(LLVMXor, rest, divisor), integer(0));
      quotient = binary(LLVMSub, quotient,
                        truth(binary(LLVMAnd, signs_differ, compare(LLVMIntNE, rest, integer(0)))));
    }
    return choose(trivial, binary(LLVMMul, x, y), quotient);
  }

  Ref on_integers(Opcode opcode, Ref x, Ref y) {
    switch (opcode) {
      case Opcode::add:
        return binary(LLVMAdd, x, y);
      case Opcode::subtract:
        return binary(LLVMSub, x, y);
      case Opcode::multiply:
        return binary(LLVMMul, x, y);
      case Opcode::negate:
        return binary(LLVMSub, integer(0), x);
      case Opcode::minimum:
      case Opcode::maximum:
        return choose(compare(opcode == Opcode::minimum ? LLVMIntSLT : LLVMIntSGT, x, y), x, y);
      case Opcode::bit_and:
        return binary(LLVMAnd, x, y);
      case Opcode::bit_or:
        return binary(LLVMOr, x, y);
      case Opcode::bit_xor:
        return binary(LLVMXor, x, y);
      case Opcode::shift_left:
      case Opcode::shift_right:
        return binary(opcode == Opcode::shift_left ? LLVMShl : LLVMAShr, x,
                      binary(LLVMAnd, y, integer(63)));
      case Opcode::equal:
        return truth(compare(LLVMIntEQ, x, y));
      case Opcode::less:
      case Opcode::less_equal:
        return truth(compare(opcode == Opcode::less ? LLVMIntSLT : LLVMIntSLE, x, y));
      default:
        return divide_integers(opcode, x, y);
    }
  }

  Ref on_reals(Opcode opcode, Ref x, Ref y) {
    switch (opcode) {
      case Opcode::add:
        return binary(LLVMFAdd, x, y);
      case Opcode::subtract:
        return binary(LLVMFSub, x, y);
      case Opcode::multiply:
        return binary(LLVMFMul, x, y);
      case Opcode::divide:
        return binary(LLVMFDiv, x, y);
      case Opcode::negate:
        return LLVMBuildFNeg(builder_, x, "");
      case Opcode::minimum:
      case Opcode::maximum:
        return choose(
            binary(LLVMOr, compare(opcode == Opcode::minimum ? LLVMRealOLT : LLVMRealOGT, x, y),
                   compare(LLVMRealUNO, x, x)),
            x, y);
      case Opcode::equal:
        return truth(compare(LLVMRealOEQ, x, y));
      case Opcode::less:
      case Opcode::less_equal:
        return truth(compare(opcode == Opcode::less ? LLVMRealOLT : LLVMRealOLE, x, y));
      default:
        break;
    }
    if (is_approximated(opcode, LLVMTypeOf(x) == double_ ? DType::float64 : DType::float32)) {
      return write_approximation(builder_, opcode, x);
    }
    if (opcode == Opcode::remainder || is_library_function(opcode)) {
      return to_real(
          call_function(math_function(opcode), double_, {to_real(x, double_), to_real(y, double_)}),
          LLVMTypeOf(x));
    }
    return call_intrinsic(
        builder_, intrinsics[static_cast<size_t>(opcode) - static_cast<size_t>(Opcode::absolute)],
        {x});
  }

  // In a form that lets the vectoriser keep a partial result in each lane.
  Ref fold_reals(Opcode opcode, Ref total, Ref term) {
#if LLVM_VERSION_MAJOR >= 18
    if (reductions_ == Reductions::in_any_order && opcode != Opcode::multiply) {
      if (opcode != Opcode::add) {
        return call_intrinsic(builder_, opcode == Opcode::minimum ? "llvm.minimum" : "llvm.maximum",
                              {total, term});
      }
      Ref sum = binary(LLVMFAdd, total, term);
      LLVMSetFastMathFlags(sum, LLVMFastMathAllowReassoc | LLVMFastMathNoSignedZeros);
      return sum;
    }
#endif
    return on_reals(opcode, total, term);
  }

  void check_index(Ref index, Ref bound) {
    LLVMBasicBlockRef fails = new_block();
    LLVMBasicBlockRef passes = new_block();
    LLVMBuildCondBr(builder_, compare(LLVMIntULT, index, bound), passes, fails);
    LLVMPositionBuilderAtEnd(builder_, fails);
    LLVMBuildRet(builder_, integer(0));
    LLVMPositionBuilderAtEnd(builder_, passes);
  }

  Ref value_of(const Instruction& instruction) {
    const auto [first, second, third] = instruction.operands;
    Ref x = first < 0 ? nullptr : get(first);
    Ref y = second < 0 ? x : get(second);
    const DType type = instruction.type;
    switch (instruction.opcode) {
      case Opcode::constant:
        return is_integral(type)
                   ? integer(instruction.immediate)
                   : LLVMConstReal(stored_type(type), std::bit_cast<double>(instruction.immediate));
      case Opcode::size:
        return parameter_word(1, instruction.immediate);
      case Opcode::block_size:
        return integer(kernel_.block_sizes[instruction.immediate].value);
      case Opcode::load:
        return widen(LLVMBuildLoad2(builder_, stored_type(type), element(instruction, x), ""),
                     type);
      case Opcode::store:
        return LLVMBuildStore(builder_, narrow(y, type), element(instruction, x));
      case Opcode::check_index:
        check_index(x, y);
        return x;
      case Opcode::assign:
        return x;
      case Opcode::cast:
        return cast(x, type);
      case Opcode::select:
        return choose(compare(LLVMIntNE, x, integer(0)), y, get(third));
      default:
        if (LLVMTypeOf(x) == int64_) {
          return on_integers(instruction.opcode, x, y);
        }
        return instruction.result == first ? fold_reals(instruction.opcode, x, y)
                                           : on_reals(instruction.opcode, x, y);
    }
  }

  // The first step of this share, or of a later one.
  Ref start_of_share(const Loop& loop, int64_t ahead) {
    Ref share = binary(LLVMAdd, LLVMGetParam(function_, 2), integer(ahead));
    return binary(LLVMSDiv, binary(LLVMMul, get(loop.extent), share), LLVMGetParam(function_, 3));
  }

  void write(const Loop& loop) {
    Ref begin = &loop == shared_ ? start_of_share(loop, 0) : integer(0);
    Ref end = &loop == shared_ ? start_of_share(loop, 1) : get(loop.extent);
    LLVMBasicBlockRef start = new_block();
    LLVMBasicBlockRef after = new_block();
    set(loop.index, begin);
    LLVMBuildCondBr(builder_, compare(LLVMIntSLT, begin, end), start, after);
    LLVMPositionBuilderAtEnd(builder_, start);
    write(loop.body);
    Ref next = LLVMBuildNSWAdd(builder_, get(loop.index), integer(1), "");
    set(loop.index, next);
    LLVMBuildCondBr(builder_, compare(LLVMIntSLT, next, end), start, after);
    LLVMPositionBuilderAtEnd(builder_, after);
  }

  void write(const std::vector<Statement>& body) {
    for (const Statement& statement : body) {
      if (const auto* instruction = std::get_if<Instruction>(&statement)) {
        Ref value = value_of(*instruction);
        if (instruction->result >= 0) {
          set(instruction->result, value);
        }
      } else {
        write(std::get<Loop>(statement));
      }
    }
  }

  LLVMContextRef context_;
  Owned<LLVMBuilderRef, LLVMDisposeBuilder> owner_;
  LLVMBuilderRef builder_;
  LLVMTypeRef int64_;
  LLVMTypeRef double_;
  const Kernel& kernel_;
  [[maybe_unused]] Reductions reductions_;
  const Loop* shared_ = shared_loop(kernel_);
  Ref function_ = nullptr;
  std::vector<Ref> slots_;
  std::map<int64_t, Ref> addresses_;  // By buffer.
};

bool stores(const Statement& statement) {
  const auto* loop = std::get_if<Loop>(&statement);
  return loop != nullptr ? std::ranges::any_of(loop->body, stores)
                         : std::get<Instruction>(statement).opcode == Opcode::store;
}

}  // namespace

std::set<int64_t> buffers_of(const std::vector<Statement>& body) {
  std::set<int64_t> buffers;
  for (const Statement& statement : body) {
    if (const auto* loop = std::get_if<Loop>(&statement)) {
      buffers.merge(buffers_of(loop->body));
    } else if (const auto& access = std::get<Instruction>(statement);
               access.opcode == Opcode::load || access.opcode == Opcode::store) {
      buffers.insert(access.immediate);
    }
  }
  return buffers;
}

// A kernel has one nest that stores, and it comes last.
const Loop* shared_loop(const Kernel& kernel) {
  return kernel.body.empty() || !stores(kernel.body.back())
             ? nullptr
             : std::get_if<Loop>(&kernel.body.back());
}

void add_kernel(LLVMModuleRef module, const Kernel& kernel, const std::string& name,
                Reductions reductions) {
  FunctionWriter(module, kernel, name, reductions).write();
}

}  // namespace skew::compiler
