// What makes two failures the same finding, and how grave a finding is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/case/case.h"
#include "oracle/oracle.h"

namespace skew {

// The first line of a message without what varies from case to case: numbers, lists of them,
// addresses and paths.
std::string normalised_message(std::string_view message);

// What must stay the same while a case is reduced: kind, stage, frame and normalised message.
std::string symptom_of(const Outcome& outcome);

// A crash whose cause names a sanitizer's error and the function that made it.
bool is_sanitizer_report(const Outcome& outcome);

// Whether the symptom alone identifies the finding, so that a repeat need not be reduced.
bool symptom_is_signature(const Outcome& outcome);

// The symptom and, for a difference without a telling message, the reduced graph's operators that
// compute something; or its views, if it has only those.
std::string signature_of(const Outcome& outcome, const Case& reduced);

// Whether the node is more than a view or arithmetic on numbers.
bool computes(const Node& node);

// The kind of fault behind a reduced case with these operators. Wrong values that need `as_strided`
// come of wrong strides.
Verdict kind_behind(Verdict kind, const std::vector<std::string>& operators);

// What an operator is called in a signature. Those that share the code at fault share a name.
std::string signature_name(std::string_view op, Verdict kind);

// Whether the signature is the one for reading outside as_strided's argument.
bool is_about_outside_reads(std::string_view signature);

// One line, for people.
std::string title_of(const Outcome& outcome, const Case& reduced);

enum class Severity : uint8_t { low, medium, high };
inline constexpr auto severity_names = names_of<Severity>("severity", "low", "medium", "high");

// A strict target promises eager's strides, aliasing and errors, and not only its values.
Severity severity_of(Verdict kind, bool strict);

}  // namespace skew
