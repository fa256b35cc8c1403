// A finished case that is being made into a program. Each edit is run on all calls, and kept if
// the case still works.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "generator/generator.h"
#include "graph/case/edit.h"
#include "graph/run/audit.h"

namespace skew {

// A row of whole nodes and constructs, outside all regions.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

class Draft {
 public:
  // It drops the calls that raise, unless all do.
  Draft(Case& test, Choices& choices, const GeneratorOptions& options);

  bool is_usable() const { return !audits_.empty(); }
  Case& test() const { return test_; }
  Choices& choices() const { return choices_; }

  // `edit` changes `test()`, and may give up by returning false. It gets a few tries.
  bool attempt(const std::function<bool()>& edit, int tries = 3);

  // The tensor as the last edit left it, in each call. None if the name is a number's.
  std::vector<Tensor> tensors_named(const std::string& name) const;
  bool are_alike(const std::string& left, const std::string& right) const;

  // A place between nodes, outside all regions.
  size_t draw_place() const;
  Span draw_span() const;
  // One of the real tensors with elements that are defined before `place`, late ones first. Empty
  // if none suits.
  std::string draw_tensor(size_t place,
                          const std::function<bool(const std::string&)>& suits = nullptr) const;
  std::string draw_floating(size_t place) const;
  // What the span defines for later nodes or the outputs, and what it takes from earlier ones.
  std::vector<std::string> given_by(const Span& span) const;
  std::vector<std::string> taken_by(const Span& span) const;

  std::string fresh(std::string_view stem = "r") { return fresh_name(stem, taken_); }
  // The calls after the first take turns, so that each has few things change.
  size_t next_change();
  // A new symbol that is `first` until the next of those makes it `other`.
  Expr changing(const Value& first, const Value& other);
  // One that is `other` in that call alone.
  Expr differing(size_t call, const Value& usual, const Value& other);
  // Repeats the last call as often as it takes.
  void have_calls(size_t count);

  void replace(const Span& span, const std::vector<Node>& nodes);
  // Inserts the nodes. Those after them, and the outputs, use `values` in the place of `names`.
  void feed(size_t place, const std::vector<Node>& nodes, const std::vector<std::string>& names,
            const Exprs& values);

 private:
  bool runs();

  Case& test_;
  Choices& choices_;
  const GeneratorOptions& options_;
  NameSet taken_;
  size_t changes_ = 0;
  std::vector<CallAudit> audits_;
};

// Nodes on their way into a draft.
class Lines {
 public:
  explicit Lines(Draft& draft) : draft_(draft) {}

  const std::vector<Node>& nodes() const { return nodes_; }

  Expr operator()(std::string_view op, Exprs positional, NamedArguments named = {});
  // With so many new names, or these.
  Exprs add(std::string_view op, Exprs positional, size_t results);
  void add_as(std::string_view op, Exprs positional, std::vector<std::string> results);

  // The span's nodes under new names, using `renamed` for what they took. Returns what stands for
  // each of `wanted`.
  Exprs copy(const Span& span, const std::vector<std::string>& wanted,
             std::map<std::string, Expr> renamed = {});
  // A new tensor of other values, with the dtype and sizes of `value`, which are those of `like`.
  Expr varied(const Expr& value, const std::string& like);
  // A contiguous copy.
  Expr own(const Expr& value);

 private:
  Draft& draft_;
  std::vector<Node> nodes_;
};

}  // namespace skew
