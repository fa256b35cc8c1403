#include "oracle/origin.h"

#include "base/text.h"

namespace skew {

std::string to_text(const Cure& cure) {
  return formatted("It passes {} the {}: {}", cure.kind == "option" ? "with" : "without", cure.kind,
                   one_line(join(cure.names, " and ")));
}

std::string where_text(const Origin& origin) {
  std::vector<std::string> parts{
      origin.op.empty() ? "the function as a whole" : origin.op, origin.direction,
      "at " + origin.place.source,
      origin.place.module.empty() ? "" : "in the module " + origin.place.module};
  std::erase(parts, "");
  return one_line(join(parts, ", "));
}

}  // namespace skew
