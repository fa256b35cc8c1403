// Optimises a piece's kernels for this processor, and loads them with the ORC JIT.
#include <bit>
#include <stdexcept>
#include <string>
#include <vector>

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "compiler/backends/backend.h"
#include "compiler/backends/llvm/codegen.h"
#include "compiler/backends/llvm/handles.h"

namespace skew::compiler {
namespace {

using Message = Owned<char*, LLVMDisposeMessage>;
using Machine = Owned<LLVMTargetMachineRef, LLVMDisposeTargetMachine>;

void check(LLVMErrorRef error) {
  if (error != nullptr) {
    const Owned<char*, LLVMDisposeErrorMessage> message(LLVMGetErrorMessage(error));
    throw std::runtime_error(message.get());
  }
}

// For the calls that report through a flag and a message.
template <typename Call>
void checked(const Call& call) {
  char* text = nullptr;
  const bool failed = call(&text) != 0;
  const Message message(text);
  if (failed) {
    throw std::runtime_error(text != nullptr ? text : "LLVM failed");
  }
}

Machine host_machine() {
  static const bool ready =
      LLVMInitializeNativeTarget() == 0 && LLVMInitializeNativeAsmPrinter() == 0;
  if (!ready) {
    throw std::runtime_error("LLVM cannot generate code for this processor");
  }
  const Message triple(LLVMGetDefaultTargetTriple());
  LLVMTargetRef target = nullptr;
  checked([&](char** text) { return LLVMGetTargetFromTriple(triple.get(), &target, text); });
  return Machine(LLVMCreateTargetMachine(target, triple.get(), Message(LLVMGetHostCPUName()).get(),
                                         Message(LLVMGetHostCPUFeatures()).get(),
                                         LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                         LLVMCodeModelDefault));
}

std::string name_of(size_t kernel) {
  return "kernel" + std::to_string(kernel);
}

// The caller owns the result.
LLVMMemoryBufferRef object_file(std::span<const Kernel* const> kernels) {
  const Machine machine = host_machine();
  const Owned<LLVMContextRef, LLVMContextDispose> context(LLVMContextCreate());
  const Owned<LLVMModuleRef, LLVMDisposeModule> module(
      LLVMModuleCreateWithNameInContext("piece", context.get()));
  const Owned<LLVMTargetDataRef, LLVMDisposeTargetData> layout(
      LLVMCreateTargetDataLayout(machine.get()));
  LLVMSetTarget(module.get(), Message(LLVMGetTargetMachineTriple(machine.get())).get());
  LLVMSetModuleDataLayout(module.get(), layout.get());
  for (size_t i = 0; i < kernels.size(); ++i) {
    add_kernel(module.get(), *kernels[i], name_of(i));
  }
  checked(
      [&](char** text) { return LLVMVerifyModule(module.get(), LLVMReturnStatusAction, text); });

  const Owned<LLVMPassBuilderOptionsRef, LLVMDisposePassBuilderOptions> options(
      LLVMCreatePassBuilderOptions());
  // Unrolling small static loops would take most of the compile time.
  LLVMPassBuilderOptionsSetLoopUnrolling(options.get(), 0);
  LLVMPassBuilderOptionsSetLoopVectorization(options.get(), 1);
  check(LLVMRunPasses(module.get(), "default<O2>", machine.get(), options.get()));
  LLVMMemoryBufferRef object = nullptr;
  checked([&](char** text) {
    return LLVMTargetMachineEmitToMemoryBuffer(machine.get(), module.get(), LLVMObjectFile, text,
                                               &object);
  });
  return object;
}

void dispose_jit(LLVMOrcLLJITRef jit) {
  LLVMConsumeError(LLVMOrcDisposeLLJIT(jit));
}

class NativeCode final : public Code {
 public:
  explicit NativeCode(std::span<const Kernel* const> kernels) {
    Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> object(object_file(kernels));
    LLVMOrcLLJITRef jit = nullptr;
    check(LLVMOrcCreateLLJIT(&jit, nullptr));
    jit_.reset(jit);
    // The optimiser may bring in memset and the like.
    LLVMOrcDefinitionGeneratorRef process = nullptr;
    check(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(
        &process, LLVMOrcLLJITGetGlobalPrefix(jit), nullptr, nullptr));
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit), process);
    check(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), object.release()));
    for (size_t i = 0; i < kernels.size(); ++i) {
      LLVMOrcExecutorAddress address = 0;
      check(LLVMOrcLLJITLookup(jit, &address, name_of(i).c_str()));
      functions_.push_back(std::bit_cast<KernelFunction>(address));
    }
  }

  bool run(size_t kernel, std::span<const Memory> buffers,
           std::span<const int64_t> symbols) const override {
    return functions_[kernel](buffers.data(), symbols.data()) != 0;
  }

 private:
  Owned<LLVMOrcLLJITRef, dispose_jit> jit_;
  std::vector<KernelFunction> functions_;
};

}  // namespace

bool has_llvm() {
  return true;
}

std::unique_ptr<Code> compile_natively(std::span<const Kernel* const> kernels) {
  return std::make_unique<NativeCode>(kernels);
}

}  // namespace skew::compiler
