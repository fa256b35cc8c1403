// What a campaign learns of the operators and dtypes that its target lacks.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "graph/run/audit.h"
#include "oracle/oracle.h"
#include "reports/store/summary.h"

namespace skew {

class Declines {
 public:
  void add(const Declined& declined);
  // Of a node that the audit has run.
  bool rules_out(const Node& node, const Audit& audit) const;

  using Check = std::function<Outcome(const Case&)>;
  // Once something is known to be declined, it checks alone each node whose use is new or has been
  // refused. Returns whether none of them was refused.
  bool vet(const Case& test, const Check& check);
  // A refusal is traced to its nodes by checking the doubtful ones alone.
  void learn(const Case& test, const Outcome& outcome, const Check& check);
  // What it has found to be declined since it was last asked.
  Declined take_news() { return std::exchange(news_, {}); }

 private:
  using Use = std::pair<std::string, DType>;  // An operator, and the most telling of its dtypes.
  struct Tally {
    int taken = 0;
    int refused = 0;
  };

  bool holds(const std::string& op, std::string_view dtype) const;
  bool was_taken(const Use& use) const;
  void note_refusal(const Use& use, const std::string& reason);
  bool try_nodes(const Case& test, bool (*is_doubtful)(const Tally&), const Check& check);

  Declined declined_;
  Declined news_;
  std::map<Use, Tally> tallies_;
};

}  // namespace skew
