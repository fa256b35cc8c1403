// How a reproducer makes one call of its case, on either side.
#pragma once

#include <string>
#include <vector>

#include "graph/case/edit.h"
#include "graph/print/python_calls.h"
#include "graph/print/python_inputs.h"
#include "oracle/judge/bounds.h"

namespace skew {

// It is made in place if it can be, and else by a function that has fresh inputs each time.
class PrintedCall {
 public:
  // `test` has its Python names. `eager` may be null; with it, a backward pass needs no helper.
  PrintedCall(const Case& test, size_t call, bool returns_list, const Observation* eager);

  // An expression for it once the call is made.
  std::string text_of(const Slot& slot) const;

  // Has the call give these expressions, which are made of those above. Comes before the rest.
  void show(std::vector<std::string> looks, bool with_backward);

  // What must stand before `on`.
  std::string definitions(bool on_both_sides);
  std::string on(Callee side) const;
  // An expression for one of the looks, in a variable that holds what `on` gave.
  std::string look(size_t index, const std::string& variable) const;

  // "run" in a case with one call, and "run_2" in its second of several.
  std::string name_for(std::string_view stem) const;

 private:
  enum class Form : uint8_t { in_place, after_inputs, function };

  bool needs_function() const;
  std::string backward() const;
  std::optional<std::string> literal_backward() const;

  const Case& test_;
  size_t number_;
  const Call& call_;
  bool returns_list_;
  const Observation* eager_;
  PythonInputs inputs_;
  std::vector<std::string> looks_;
  bool with_backward_;
  Form form_ = Form::function;
};

}  // namespace skew
