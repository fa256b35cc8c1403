// The operators that a script's calls dispatched, from python/skew/scripts/tracer.py, and the case
// that they make.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "oracle/observation.h"
#include "oracle/origin.h"

namespace skew {

// No one way keeps every bug.
enum class Tracing : uint8_t {
  symbolic,  // Operators as the script calls them, with its spellings and its arithmetic on sizes.
  literal,   // The same operators with plain numbers, for code that minds being watched.
  decomposed,  // What autograd and torch.func make of them.
};
inline constexpr auto tracing_names =
    names_of<Tracing>("way of tracing", "symbolic", "literal", "decomposed");

struct TracedNumber {
  std::string value;
  std::string expression;  // Empty if the script wrote the number out, as far as is known.
  bool from_data = false;  // It depends on an `item()`.
};

// A line of a graph, with a blank for each number.
struct TracedLine {
  std::string text;
  std::vector<TracedNumber> numbers;
  Place place;
};

struct TracedInput {
  std::string name;
  Role role = Role::argument;
  int slot = -1;  // Its place among the inputs of the call's observations, if it has one.
  bool conj = false;
  bool neg = false;
  std::vector<Dynamism> dims;
  Snapshot before;
};

// Of one call.
struct Trace {
  std::vector<TracedInput> inputs;
  std::vector<TracedLine> lines;
  std::vector<std::string> outputs;
  std::map<std::string, std::string> symbols;  // The call's int and float arguments.
  std::vector<std::string> notes;              // Constructs of which the trace has only the effect.
  std::string obstacle;                        // The construct that kept it from being made.
  bool opaque = false;                         // Code outside ATen may have written to tensors.
  bool on_gpu = false;
  bool grad = true;
  Options precision;  // What the script allows on that device.
};

// Whether the two differ only in their numbers and their inputs' layouts and data.
bool same_program(const Trace& left, const Trace& right);

struct CaseStyle {
  Dynamism dynamism = Dynamism::automatic;
  bool made_up_data = false;  // For large inputs.
};

// One call for each trace; all must be of the same program. Throws an InputError that names what a
// case cannot hold.
Case case_of(const std::vector<Trace>& traces, const CaseStyle& style);

}  // namespace skew
