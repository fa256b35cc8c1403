// From CUDA source to machine code.
#include <vector>

#include <nvrtc.h>

#include "base/algorithm.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "compiler/backends/cuda/api/api.h"

#define SKEW_NVRTC(name) library().function<decltype(name)>(#name)

namespace skew::compiler::cuda {
namespace {

// By its name, it is the one that a PyTorch from PyPI brings along.
const SharedLibrary& library() {
  static const SharedLibrary nvrtc{SKEW_NVRTC_LIBRARY, "libnvrtc.so.13", "libnvrtc.so.12"};
  return nvrtc;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) {
    throw std::runtime_error(formatted("NVRTC: {}", SKEW_NVRTC(nvrtcGetErrorString)(result)));
  }
}

template <typename Measure, typename Read>
std::string text_of(nvrtcProgram program, Measure measure, Read read) {
  size_t bytes = 0;
  check(measure(program, &bytes));
  std::string text(bytes, '\0');
  check(read(program, text.data()));
  return text;
}

// Without its line number, which depends on what else was built in the same call.
std::string first_error(std::string_view log) {
  constexpr std::string_view label = "error: ";
  const size_t at = log.find(label);
  return std::string(first_line(at == std::string::npos ? log : log.substr(at + label.size())));
}

std::vector<std::string> options_for(int architecture) {
  // A fused multiply-add would round differently from eager's separate operators.
  std::vector<std::string> options{formatted("--gpu-architecture=sm_{}", architecture),
                                   "--std=c++17", "--fmad=false", "--disable-warnings",
                                   "--device-as-default-execution-space"};
  int major = 0;
  int minor = 0;
  check(SKEW_NVRTC(nvrtcVersion)(&major, &minor));
  // Its own cache would start the driver, and write to the user's home folder.
  if (std::pair(major, minor) >= std::pair(12, 9)) {
    options.emplace_back("--no-cache");
  }
  return options;
}

std::string compile(const std::string& source, int architecture) {
  const std::vector<std::string> options = options_for(architecture);
  const std::vector<const char*> words =
      mapped(options, [](const std::string& option) { return option.c_str(); });
  nvrtcProgram program = nullptr;
  check(SKEW_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "kernels", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      &program, SKEW_NVRTC(nvrtcDestroyProgram));
  const nvrtcResult result =
      SKEW_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(words.size()), words.data());
  if (result != NVRTC_SUCCESS) {
    const std::string log =
        text_of(program, SKEW_NVRTC(nvrtcGetProgramLogSize), SKEW_NVRTC(nvrtcGetProgramLog));
    const std::string cause = first_error(log.c_str());
    const std::string message =
        formatted("NVRTC: {}\n{}", cause.empty() ? SKEW_NVRTC(nvrtcGetErrorString)(result) : cause,
                  log.c_str());
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) {
      throw InstallationError(message);
    }
    throw SourceError(message);
  }
  return text_of(program, SKEW_NVRTC(nvrtcGetCUBINSize), SKEW_NVRTC(nvrtcGetCUBIN));
}

// NVRTC's result codes do not tell a missing part of its own from a fault in the source.
void check_installation(int architecture) {
  try {
    compile("extern \"C\" __global__ void nothing() {}", architecture);
  } catch (const std::runtime_error& error) {
    throw InstallationError(formatted(
        "the CUDA toolkit here cannot compile even an empty kernel for sm_{}; install it again, or "
        "one that knows this GPU: {}",
        architecture, first_line(error.what())));
  }
}

}  // namespace

bool is_built() {
  return true;
}

std::string compile_to_cubin(const std::string& source, int architecture) {
  try {
    return compile(source, architecture);
  } catch (const std::runtime_error&) {
    check_installation(architecture);
    throw;
  }
}

}  // namespace skew::compiler::cuda
