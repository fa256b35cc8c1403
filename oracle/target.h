// What skew tests: a compiler, together with the eager PyTorch that it must agree with.
// A target only observes. The oracle alone judges.
#pragma once

#include <exception>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "oracle/contract.h"
#include "oracle/observation.h"

namespace skew {

struct TargetFacts {
  std::string torch_version;
  std::string vector_isa;  // Empty for a target that builds no kernels.
  bool vectorised = false;
  bool pooled = false;
  std::vector<std::string> warnings;
  std::string cxx;               // The C++ compiler that builds its kernels, if one does.
  bool is_switched_off = false;  // The environment keeps it from compiling anything.
  std::map<std::string, std::string> packages;  // The versions of a runtime's own.
};

// Where a target's compiled code gets a case's random numbers from.
struct Randomness {
  enum class Source : uint8_t {
    own,        // A generator of its own, so what depends on them cannot be compared.
    unknown,    // The oracle finds out, by having the draws returned.
    generator,  // Eager's, though it may drop or reorder draws, or lay them out otherwise.
    eager,      // The very calls that eager makes.
  };
  Source source = Source::own;
  Options for_eagers_generator;  // With these options, `own` becomes `generator`.
};

// Thrown out of a target that has left its work undone. The target can still be used.
struct Interrupted : std::exception {};

class Target {
 public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  // Blamed for differences that come with no error: a back end, say.
  virtual std::string stage() const = 0;

  // The oracle also sends its own rewrites of a case here.
  virtual Observations run_eager(const Case& test) { return observe_eager(test); }

  // Compiles the case afresh, and makes all its calls of that one compiled function.
  virtual Observations run_compiled(const Case& test) = 0;
  // The same for the case that it has just run, with further options.
  virtual Observations run_variant(const Case& variant) { return run_compiled(variant); }

  // A case that needs more is refused, and never reaches `run_compiled`.
  virtual Language language() const { return Language::flat; }

  // The oracle holds it to no more.
  virtual Contract contract() const { return {}; }

  virtual Randomness randomness(const Case& /*test*/) const { return {}; }

  // A target that shares work between cases says how many it would like at a time, and is told of
  // them before it is asked to run each. What it then observes must be the same.
  virtual size_t batch_size() const { return 1; }
  virtual void prepare(std::span<const Case> /*upcoming*/) {}

  // A target whose runs take seconds throws Interrupted once `stop` returns true. Null turns it
  // off.
  virtual void interrupt_when(const std::function<bool()>& /*stop*/) {}

  virtual TargetFacts facts();

  // Throws a runtime_error unless this target compiles a trivial case, and the oracle catches a
  // difference planted on its compiled side.
  void prove();
};

}  // namespace skew
