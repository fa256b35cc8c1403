#include "graph/print/source_names.h"

#include "graph/case/edit.h"

namespace skew {

Case avoiding_names(Case test, std::string_view reserved) {
  const NameSet taken = defined_names(test);
  std::map<std::string, std::string> new_names;
  for (const std::string_view word : split(reserved, ' ')) {
    for (std::string name(word); taken.contains(name);) {
      name += '_';
      new_names[std::string(word)] = name;
    }
  }
  rename_all(test, new_names);
  return test;
}

}  // namespace skew
