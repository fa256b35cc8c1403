// How a program takes in the values that it uses: which sizes it is specialised on, and which it
// leaves symbolic.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/lowering/emitter.h"
#include "graph/case/case.h"
#include "graph/case/evaluate.h"

namespace skew::compiler {

// What the caller has said about sizes.
struct Marks {
  Dynamism dynamism = Dynamism::automatic;
  std::map<std::string, std::vector<Dynamism>> dims;  // By input.
};

// What each value was in earlier compilations. An automatic size turns symbolic once it has
// changed.
class History {
 public:
  // Notes the numbers, and says of each whether it has ever differed.
  std::vector<bool> changed(const std::string& name, IntSpan numbers);

 private:
  struct Entry {
    Ints first;
    std::vector<bool> changed;
  };
  std::map<std::string, Entry> entries_;
};

// Adds the value to the program's arguments, and returns what stands for it.
Symbolic take_argument(const std::string& name, const Scope& values, const Marks& marks,
                       History& history, Program& program, Emitter& emit);

}  // namespace skew::compiler
