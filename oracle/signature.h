// What makes two failures the same finding.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/case/case.h"
#include "oracle/oracle.h"
#include "oracle/origin.h"

namespace skew {

// The first line of a message without what varies from case to case: numbers, lists of them,
// addresses and paths.
std::string normalised_message(std::string_view message);

// What must stay the same while a case is reduced: kind, stage, frame and normalised message.
std::string symptom_of(const Outcome& outcome);

// Whether the symptom alone identifies the finding, so that a repeat need not be reduced.
bool symptom_is_signature(const Outcome& outcome);

struct Signature {
  // It grows when the rules change. A stored signature of another version is made again, by
  // checking its case.
  static constexpr int version = 1;

  // What sets the finding apart from others with its symptom. The first that applies counts.
  enum class Basis : uint8_t {
    symptom,            // An error's message and place say all.
    changing_aliasing,  // A guard is missing, whichever operators show it.
    outside_reads,      // as_strided reads an intermediate beyond its argument.
    surroundings,       // It needs state or steps between calls, whichever operators show it.
    operators,
  };

  std::string symptom;
  Basis basis = Basis::symptom;
  // Sorted, as `signature_name` calls them: those of the reduced graph that compute something, or
  // its views if it has only those. For `surroundings`, the words for those and its constructs.
  std::vector<std::string> operators;
  bool any_operator = false;  // It also needs some operator, and any will do.
  bool unbacked = false;      // It needs nothing that computes, but a size of unknown value.

  // What users see, and what a finding's id and a list of known issues go by.
  std::string text() const;
  bool operator==(const Signature&) const = default;
};
inline constexpr auto basis_names = names_of<Signature::Basis>(
    "basis", "symptom", "changing-aliasing", "outside-reads", "surroundings", "operators");

Signature signature_of(const Outcome& outcome, const Case& reduced);

// Whether the node is more than a view or arithmetic on numbers.
bool computes(const Node& node);

// The kind of fault behind a reduced case with these operators. Wrong values that need `as_strided`
// come of wrong strides.
Verdict kind_behind(Verdict kind, const std::vector<std::string>& operators);

// What an operator is called in a signature. Those that share the code at fault share a name.
std::string signature_name(std::string_view op, Verdict kind);

// What the findings of one bug share, whatever their signatures. Empty if nothing is known.
std::string cause_text(const Outcome& outcome, const std::optional<Cure>& cure,
                       const Case* reduced = nullptr);

// One line, for people.
std::string title_of(const Outcome& outcome, const Case& reduced);

}  // namespace skew
