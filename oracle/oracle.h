// Decides whether a target's compiled behaviour departs from its eager one. docs/oracle.md has the
// rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graph/case/verdict.h"
#include "oracle/observation.h"
#include "oracle/target.h"

namespace skew {

struct SlotNames {
  SlotNames() = default;
  SlotNames(const Case& test);
  SlotNames(std::vector<std::string> output_names, std::vector<std::string> input_names)
      : outputs(std::move(output_names)), inputs(std::move(input_names)) {}

  std::vector<std::string> outputs;
  std::vector<std::string> inputs;
  bool trains = false;  // The gradients are the inputs as an optimizer leaves them.
};

// Names an output, an input's storage after the call or an input's gradient, in any observation of
// one program.
struct Slot {
  enum class Part : uint8_t { output, input, gradient };
  Part part = Part::output;
  size_t index = 0;

  bool is_input() const { return part == Part::input; }
  bool is_gradient() const { return part == Part::gradient; }
  const Snapshot& in(const Observation& observation) const;
  std::string name_in(const SlotNames& names) const {
    return (part == Part::output ? names.outputs : names.inputs).at(index);
  }
  // "output y"
  std::string title_in(const SlotNames& names) const;
};

// What differs, for code that has to look at the same thing again.
struct Focus {
  enum class Aspect : uint8_t {
    ending,
    prediction,
    output_count,
    fact,
    size,
    dtype,
    storage_size,
    requires_grad,
    sharing,
    layout,
    values,
  };
  // The worst of the wrong `values`, and by how much it passes the usual tolerance.
  struct Element {
    size_t position = 0;
    double excess = 0;
  };

  Aspect aspect = Aspect::ending;
  std::vector<Slot> slots;  // Two for `sharing`, and one from `size` on.
  std::string result;       // Whose `prediction` is wrong, or which `fact`.
  std::optional<Element> worst;
  Options options;  // The difference shows only with these beside the case's own.
};

// One line of "eager beside compiled".
struct Contrast {
  std::string what;
  std::string eager;
  std::string compiled;
  std::string precise;  // In float64, if that was run.
};

struct Outcome {
  Verdict verdict = Verdict::pass;
  size_t call = 0;
  std::string stage;
  std::string frame;
  std::string cause;   // An error's message, or why the verdict is `inconclusive` or `refused`.
  std::string detail;  // For people: what differs, eager beside compiled.
  std::vector<Contrast> contrasts;  // The same as a table.
  std::string name;                 // Of the result or input that differs, if one does.
  // The case reads an intermediate's storage beyond the tensor that as_strided was given.
  bool reads_outside_argument = false;
  // What was not compared, each as "what: why". A `pass` has none, unless every call raises.
  std::vector<std::string> unchecked;
  std::vector<std::string> notes;  // What a reader should know, though it changes no verdict.
  bool by_sanitizer = false;       // A crash whose cause is a sanitizer's report.
  Focus focus;                     // It does not travel between processes.
};

// `hasty` gives a large call only a few runs under noise, if those come nowhere near the
// difference. What it finds must be checked again.
enum class Rigour : uint8_t { full, hasty };

// The first finding among the calls, unless it is only of strides or aliasing and a later one is
// graver; else `inconclusive` or `refused` if any call is; else `pass`.
// To compare what depends on random numbers, it may have the target compile the case again.
Outcome judge(Target& target, const Case& test, const Observations& eager,
              const Observations& compiled, Rigour rigour = Rigour::full);

// Runs both sides, and judges.
Outcome check(Target& target, const Case& test, Rigour rigour = Rigour::full);

}  // namespace skew
