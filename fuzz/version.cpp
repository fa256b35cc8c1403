#include "fuzz/version.h"

namespace skew {

std::string skew_version() {
  return SKEW_VERSION;
}

std::map<std::string, std::string> versions_of(const TargetFacts& facts) {
  std::map<std::string, std::string> versions{{"skew", skew_version()},
                                              {"torch", facts.torch_version}};
  if (!facts.vector_isa.empty()) {
    versions["vector_isa"] = facts.vectorised ? facts.vector_isa : "none";
  }
  versions.insert(facts.packages.begin(), facts.packages.end());
  return versions;
}

}  // namespace skew
