#include "compiler/backends/llvm/functions.h"

#include <llvm-c/Core.h>

#include "compiler/backends/approximations.h"

namespace skew::compiler {
namespace {

struct Instructions {
  using Real = LLVMValueRef;
  LLVMBuilderRef builder;
  LLVMTypeRef type;

  Real constant(float value) const { return LLVMConstReal(type, value); }
  Real add(Real x, Real y) const { return LLVMBuildFAdd(builder, x, y, ""); }
  Real subtract(Real x, Real y) const { return LLVMBuildFSub(builder, x, y, ""); }
  Real multiply(Real x, Real y) const { return LLVMBuildFMul(builder, x, y, ""); }
  Real divide(Real x, Real y) const { return LLVMBuildFDiv(builder, x, y, ""); }
  Real fma(Real x, Real y, Real z) const { return call_intrinsic(builder, "llvm.fma", {x, y, z}); }
  Real absolute(Real x) const { return call_intrinsic(builder, "llvm.fabs", {x}); }
  Real copy_sign(Real x, Real y) const { return call_intrinsic(builder, "llvm.copysign", {x, y}); }
  Real if_less(Real x, Real y, Real then, Real otherwise) const {
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOLT, x, y, ""), then, otherwise,
                           "");
  }
  Real from_exponent(Real x) const {
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef bits = LLVMBuildBitCast(builder, x, word, "");
    return LLVMBuildBitCast(builder, LLVMBuildShl(builder, bits, LLVMConstInt(word, 23, 0), ""),
                            type, "");
  }
};

}  // namespace

LLVMValueRef call_intrinsic(LLVMBuilderRef builder, std::string_view name,
                            std::vector<LLVMValueRef> arguments, std::vector<LLVMTypeRef> types) {
  if (types.empty()) {
    types = {LLVMTypeOf(arguments[0])};
  }
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      module, LLVMLookupIntrinsicID(name.data(), name.size()), types.data(), types.size());
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments.data(),
                        arguments.size(), "");
}

LLVMValueRef write_approximation(LLVMBuilderRef builder, Opcode opcode, LLVMValueRef x) {
  return Approximations(Instructions{builder, LLVMTypeOf(x)}).apply(opcode, x);
}

}  // namespace skew::compiler
