// Where a failure comes from: the place in the user's code, and the part of the compiler.
#pragma once

#include <string>
#include <vector>

namespace skew {

struct Place {
  std::string source;  // The user's "file:line".
  std::string module;  // The path of the innermost module; empty for the outermost, or none.
};

// A change to the compiler with which the program passes.
struct Cure {
  std::string kind;                // "lowering", "post-grad pass", "option"
  std::vector<std::string> names;  // All are needed together.
  bool is_broad = false;           // It mends many bugs that have nothing else in common.

  bool operator==(const Cure&) const = default;
};

// Whatever is not known is empty.
struct Origin {
  Place place;
  std::string op;         // Without one, the place is that of the compiled function as a whole.
  std::string direction;  // "forward" or "backward"
  std::vector<Cure> cures;
};

// "It passes without the lowering: aten.erf"
std::string to_text(const Cure& cure);
// "gelu, forward, at model.py:12, in the module layers.0.act"
std::string where_text(const Origin& origin);

}  // namespace skew
