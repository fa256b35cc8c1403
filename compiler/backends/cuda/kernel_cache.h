// Machine code by source text. Much of an NVRTC call is fixed cost, so all the kernels that are
// wanted are built in one, once the first of them is needed.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "compiler/backends/cuda/api/api.h"

namespace skew::compiler::cuda {

// A loaded kernel. It outlives the cache.
using Function = std::shared_ptr<void>;

class KernelCache {
 public:
  // For this machine's GPU, unless a compute capability is given.
  explicit KernelCache(std::optional<int> architecture = std::nullopt)
      : architecture_(architecture) {}

  void want(const std::string& source);
  // Throws a SourceError if one of them does not compile. None is wanted afterwards.
  void build_wanted();
  // Throws a SourceError only if this very kernel does not compile.
  Function load(const std::string& source);

  size_t kernels() const { return built_.size(); }
  size_t nvrtc_calls() const { return nvrtc_calls_; }

 private:
  struct Binary {
    std::string cubin;
    std::optional<Module> module;
  };
  struct Entry {
    std::shared_ptr<Binary> binary;
    std::string name;
  };

  std::optional<int> architecture_;
  std::set<std::string> wanted_;
  std::unordered_map<std::string, Entry> built_;
  size_t nvrtc_calls_ = 0;
};

}  // namespace skew::compiler::cuda
