// The built-in compiler's front door: a graph that is compiled as it is called.
//
// The graph runs as programs. Each line of a branch or loop ends one. So does a node that the
// compiler does not know: it runs on LibTorch, and may alias or write anything. Each program is
// compiled on first use for the values that reach it, and that code serves every later call that
// its guards admit.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/pipeline.h"
#include "compiler/runtime/control.h"
#include "compiler/settings.h"
#include "graph/case/case.h"

namespace skew::compiler {

class CompiledFunction {
 public:
  CompiledFunction(Graph graph, Marks marks, Settings settings);

  // Throws ProgramError where the program raises, and the errors of compiler/errors.h for a bug.
  Values operator()(Scope values);

  size_t compilations() const { return compilations_; }

 private:
  void run_nodes(size_t begin, size_t end, Scope& values);
  // Returns the first node that is left to run.
  size_t run_program(size_t begin, Scope& values);

  Graph graph_;
  Marks marks_;
  Settings settings_;
  LastUses last_uses_;
  History history_;
  std::map<size_t, std::vector<Executable>> programs_;  // By first node, oldest first.
  Control::Record control_;
  size_t compilations_ = 0;
};

Marks marks_of(const Case& test);

}  // namespace skew::compiler
