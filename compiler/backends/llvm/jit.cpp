// Optimises a piece's kernels for this processor, and loads them with the ORC JIT.
#include <algorithm>
#include <atomic>
#include <bit>
#include <set>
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
#include "graph/torch/threads.h"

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
LLVMMemoryBufferRef object_file(std::span<const Kernel* const> kernels, Reductions reductions) {
  const Machine machine = host_machine();
  const Owned<LLVMContextRef, LLVMContextDispose> context(LLVMContextCreate());
  const Owned<LLVMModuleRef, LLVMDisposeModule> module(
      LLVMModuleCreateWithNameInContext("piece", context.get()));
  const Owned<LLVMTargetDataRef, LLVMDisposeTargetData> layout(
      LLVMCreateTargetDataLayout(machine.get()));
  LLVMSetTarget(module.get(), Message(LLVMGetTargetMachineTriple(machine.get())).get());
  LLVMSetModuleDataLayout(module.get(), layout.get());
  for (size_t i = 0; i < kernels.size(); ++i) {
    add_kernel(module.get(), *kernels[i], name_of(i), reductions);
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
  NativeCode(std::span<const Kernel* const> kernels, Reductions reductions) {
    Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> object(object_file(kernels, reductions));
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
      Entry& entry = entries_.emplace_back(Entry{std::bit_cast<KernelFunction>(address)});
      if (const Loop* loop = shared_loop(*kernels[i])) {
        entry.shared_buffers = buffers_of(loop->body);
      }
    }
  }

  bool run(size_t kernel, std::span<const Memory> buffers,
           std::span<const int64_t> symbols) const override {
    const Entry& entry = entries_[kernel];
    int64_t bytes = 0;
    for (const int64_t buffer : entry.shared_buffers) {
      bytes += buffers[buffer].bytes;
    }
    const int64_t shares = std::clamp<int64_t>(bytes / least_share_bytes, 1, thread_count());
    std::atomic<bool> passed = true;
    run_in_parallel(shares, [&](int64_t share) {
      if (entry.function(buffers.data(), symbols.data(), share, shares) == 0) {
        passed = false;
      }
    });
    return passed;
  }

 private:
  // Less is done before a thread has woken.
  static constexpr int64_t least_share_bytes = 128 << 10;

  struct Entry {
    KernelFunction function;
    std::set<int64_t> shared_buffers;  // What the shared loop touches.
  };

  Owned<LLVMOrcLLJITRef, dispose_jit> jit_;
  std::vector<Entry> entries_;
};

}  // namespace

bool has_llvm() {
  return true;
}

std::unique_ptr<Code> compile_natively(std::span<const Kernel* const> kernels,
                                       Reductions reductions) {
  return std::make_unique<NativeCode>(kernels, reductions);
}

}  // namespace skew::compiler
