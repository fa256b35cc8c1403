// Runs the plain nodes of a call as an unroller comes to them, and records each under new names.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/case/edit.h"

namespace skew {

class Tape {
 public:
  // A `careful` one throws UndefinedBehaviour before a node that has some.
  Tape(Scope inputs, NameSet taken, bool careful);

  // A name of the case stands for the recorded one that it was last bound to.
  Expr recorded(Expr expr) const;
  void bind(const std::string& name, const Expr& recorded);
  Value value_of(const Expr& recorded) const { return evaluate(recorded, scope_); }

  // Runs a node of the case.
  void run(Node node);
  // Runs a further one on recorded arguments, and returns its results.
  Exprs add(const Operator& op, Exprs arguments, NamedArguments named = {});
  Expr add(std::string_view op, Exprs arguments, NamedArguments named = {});

  // For the nodes that follow.
  Modes& modes() { return modes_; }
  std::vector<Node>& nodes() { return nodes_; }

  // How far the tape has come. It serves to ask about the nodes since, or to take them back.
  size_t mark() const { return nodes_.size(); }
  bool was_made_since(size_t mark, const Tensor& tensor) const;
  // What the nodes since have read or written, of the tensors that were there before.
  std::vector<Tensor> taken_since(size_t mark, bool only_written) const;
  // Runs `work`, and then forgets its nodes and undoes its writes.
  void aside(const std::function<void()>& work);

 private:
  void record(Node node);
  std::string name_for(const std::string& wanted);

  Scope scope_;
  NameSet taken_;
  bool careful_;
  Modes modes_;
  std::vector<Node> nodes_;
  std::unordered_map<std::string, std::string> names_;
  std::map<const void*, std::pair<size_t, Tensor>> made_;  // By storage: the node that made it.
  std::vector<std::pair<Tensor, std::vector<std::byte>>> overwritten_;
  size_t asides_ = 0;
  int64_t steps_ = 0;
};

}  // namespace skew
