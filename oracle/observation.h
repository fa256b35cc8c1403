// What one call of a program did, as plain data: it can come from any process and any PyTorch.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

struct Snapshot {
  bool is_tensor = true;  // A Python number is held as a 0-d int64, float64, complex128 or bool.
  DType dtype = DType::float32;
  Ints size;
  Ints stride;
  int64_t offset = 0;
  bool requires_grad = false;
  int storage = -1;  // Equal within an observation where memory is shared; -1 if there is none.
  std::vector<std::byte>
      bytes;  // An output's elements in row-major order; an input's whole storage.

  size_t count() const { return bytes.size() / element_bytes(dtype); }
  const std::byte* element(size_t index) const { return &bytes[index * element_bytes(dtype)]; }
  std::complex<double> number(size_t index) const { return read_number(dtype, element(index)); }
};

struct Failure {
  enum class Class : uint8_t {
    raised,         // The program's own error: a failed check, a bad index or shape.
    refused,        // The compiler declined on purpose.
    internal,       // The compiler's own error, or generated code that does not build.
    layout_assert,  // The compiled code's own size or stride assertion.
    crash,          // A signal, or an access out of bounds that was caught in time.
    hang,
  };
  Class type = Class::raised;
  std::string stage;  // The part of the compiler that is to blame, as far as it is known.
  std::string frame;  // The innermost function of the compiler on the stack, if known.
  std::string message;
  bool loses_gpu = false;  // The process has lost its context, and can run nothing more there.
};

// What a compiler expected of one node's result, beside what the node returned. No values are held.
struct Prediction {
  std::string name;  // Of the result.
  std::string op;
  Snapshot real;
  Snapshot predicted;
};

// What is no number in a Python program's results and state: a string, a type, a list's length.
struct Fact {
  std::string name;
  std::string text;
  Verdict verdict = Verdict::value;  // If it differs.

  bool operator==(const Fact&) const = default;
};

struct Observation {
  std::optional<Failure> failure;
  std::vector<Snapshot> outputs;
  std::vector<Snapshot> inputs;     // After the call.
  std::vector<Snapshot> gradients;  // For each input, if the call asks for them. Only values count.
  std::vector<Prediction> predictions;
  std::vector<Fact> facts;
};

// One for each call of a case.
using Observations = std::vector<Observation>;

// Observes a function in this process on each call's fresh inputs. A ProgramError is recorded as
// the program's own; `classify` may turn other exceptions into failures, and otherwise they
// propagate.
using Function = std::function<Values(const Scope&)>;
using Classifier = std::function<std::optional<Failure>(const std::exception&)>;
Observations observe(const Case& test, const Function& function,
                     const Classifier& classify = nullptr);

// The same for the case's graph on this process's LibTorch.
Observations observe_eager(const Case& test);

}  // namespace skew
