// Branches and loops. Each region is compiled as programs of its own, whose code serves every turn
// that its guards admit; this decides between them.
#pragma once

#include <functional>
#include <map>

#include "compiler/faults.h"
#include "graph/case/regions.h"

namespace skew::compiler {

class Control {
 public:
  // Runs the nodes from the first position up to the second.
  using RunNodes = std::function<void(size_t, size_t)>;
  struct Record {
    std::map<size_t, bool> decisions;  // What each branch decided when it was first reached.
    int64_t turns = 0;                 // Of all loops in this call.
  };

  Control(std::span<const Node> nodes, Scope& values, RunNodes run_nodes, Faults faults,
          Record& record)
      : nodes_(nodes),
        values_(values),
        run_nodes_(std::move(run_nodes)),
        faults_(faults),
        record_(record) {}

  // Defines the construct's results.
  void run(const Bracket& bracket);

 private:
  Value argument(size_t node, size_t position) const;
  void count_turns(int64_t count);
  bool holds(size_t node) const;
  void define(size_t node, const Values& values);
  Values run_region(size_t after, size_t closing);
  Values branch(const Bracket& bracket);
  Values loop(const Bracket& bracket);
  Values while_loop(const Bracket& bracket);
  Values scan(const Bracket& bracket);

  std::span<const Node> nodes_;
  Scope& values_;
  RunNodes run_nodes_;
  Faults faults_;
  Record& record_;
};

}  // namespace skew::compiler
