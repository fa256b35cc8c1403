#include "oracle/signature.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <utility>

#include "base/algorithm.h"
#include "graph/case/draws.h"
#include "graph/case/language.h"
#include "graph/case/options.h"
#include "oracle/stand_in.h"

namespace skew {
namespace {

// Operators that share the code at fault, and so a name: for the listed kinds, or else for all.
struct Kin {
  std::string_view name;
  std::string_view members;  // With spaces between them, or one prefix and a star.
  std::array<Verdict, 2> kinds{};
};
constexpr auto kindred = std::to_array<Kin>({
    // Each family gets its layout, and so its aliasing, from one rule.
    {"fft_*", "fft_*", {Verdict::stride, Verdict::alias}},
    {"logical_*", "logical_*", {Verdict::stride, Verdict::alias}},
    {"bitwise_*", "bitwise_*", {Verdict::stride, Verdict::alias}},
    // One pass drops all arithmetic with a neutral number, and so returns its operand.
    {"arithmetic", "add div mul sub", {Verdict::alias}},
    // One piece of code serves both directions.
    {"amax", "amin"},
    {"argmax", "argmin"},
    {"cummax", "cummin"},
    {"fmax", "fmin"},
    {"max", "min"},
    {"maximum", "minimum"},
    {"div", "floor_divide"},
    // Pattern matchers see these only after they have become `mm`.
    {"mm", "linear matmul"},
    // Compilers make one uniform constant of all these.
    {"full", "full_like new_full new_ones new_zeros ones ones_like scalar_tensor zeros zeros_like"},
});

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_lower(char letter) {
  return letter >= 'a' && letter <= 'z';
}

// Each number becomes N: "-1.5e-3", "0x7f3a" and the "12" of "buf12" alike. A lone digit inside a
// name, as in "conv2d", stays.
std::string without_numbers(std::string_view word) {
  std::string text;
  for (size_t i = 0; i < word.size();) {
    const bool is_sign = word[i] == '-' && i + 1 < word.size() && is_digit(word[i + 1]);
    const bool is_in_name =
        i > 0 && i + 1 < word.size() && is_lower(word[i - 1]) && is_lower(word[i + 1]);
    if ((!is_digit(word[i]) && !is_sign) || is_in_name) {
      text += word[i++];
      continue;
    }
    const bool hexadecimal = word.substr(i).starts_with("0x");
    const size_t end =
        word.find_first_not_of(hexadecimal ? "0123456789abcdefABCDEFx" : "0123456789", i + 1);
    i = std::min(end, word.size());
    text += 'N';
  }
  return text;
}

void collapse(std::string& text, std::string_view pattern) {
  for (size_t at = text.find(pattern); at != std::string::npos; at = text.find(pattern, at)) {
    text.replace(at, pattern.size(), 1, 'N');
  }
}

// What an error of PyTorch's says whatever the program: its first sentence, up to where it lists
// values, without what stands in brackets or quotes. Its frame tells the rest.
std::string gist_of(std::string_view message) {
  static const std::regex enclosed(R"(\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\B'[^']*'\B)");
  static const std::regex rest(R"((\. |[=(\[{]).*)");
  std::string gist(message);
  for (std::string before; before != gist;) {
    before = std::exchange(gist, std::regex_replace(gist, enclosed, "_"));
  }
  return std::string(trimmed(std::regex_replace(gist, rest, "")));
}

bool has_only_views_and_stand_ins(const Case& test) {
  return std::ranges::all_of(test.graph.nodes,
                             [](const Node& node) { return !computes(node) || is_stand_in(node); });
}

bool has_unbacked_input(const Case& test) {
  return std::ranges::any_of(
      test.inputs, [](const Input& input) { return contains(input.dims, Dynamism::unbacked); });
}

bool aliasing_changes(const Case& test) {
  return std::ranges::any_of(test.inputs, [&](const Input& input) {
    return std::ranges::any_of(test.calls, [&](const Call& call) {
      return call.spec_of(input).alias != test.calls.front().spec_of(input).alias;
    });
  });
}

std::vector<std::string> operators_that_matter(const Case& reduced) {
  std::vector<std::string> names;
  for (const Node& node : reduced.graph.nodes) {
    if ((computes(node) && !is_stand_in(node)) || node.op->full_name() == "view.dtype") {
      names.push_back(node.op->name);
    }
  }
  if (names.empty()) {
    names = operator_names(reduced.graph);
  }
  sort_unique(names);
  return names;
}

// None if it needs no surroundings.
std::vector<std::string> surroundings_that_matter(const Case& reduced) {
  std::vector<std::string> words = surroundings_of(reduced);
  for (const Node& node : words.empty() ? std::span<const Node>() : reduced.graph.nodes) {
    const Construct construct = node.op->construct;
    // A branch or a loop is only one way to make a number matter.
    if (may_draw(node) || (node.op->kind >= OperatorKind::begin && is_operator(node) &&
                           construct != Construct::branch && construct != Construct::loop)) {
      words.push_back(node.op->name);
    }
  }
  sort_unique(words);
  // The reducer moves a variable there if any home would do.
  if (words.size() > 1 && reduced.homes.size() > 1) {
    std::erase(words, home_names[Home::global]);
  }
  return words;
}

// A mode that every call has, or an export, changes how each operator is handled, so there the
// operators still matter.
bool is_about_surroundings(const Case& reduced) {
  const auto has_steps = [&](const Call& call) {
    return call.after != Interlude::none || call.modes != reduced.calls.front().modes ||
           call.training.optimizer != Optimizer::none;
  };
  const bool changes = reduced.calls.size() > 1 || !assigned_variables(reduced.graph).empty();
  return (changes &&
          (!reduced.homes.empty() || std::ranges::any_of(reduced.inputs, &Input::kept))) ||
         std::ranges::any_of(reduced.calls, has_steps) || reduced.options.contains(budget_option);
}

}  // namespace

std::string normalised_message(std::string_view message) {
  constexpr size_t longest = 200;
  const std::string line = one_line(first_line(trimmed(message)));
  std::string text = join(split(line, ' '), " ", [](std::string_view word) {
    const bool is_path =
        std::ranges::count(word, '/') > 1 && word.find("//") == std::string_view::npos;
    return is_path ? "PATH" : without_numbers(word);
  });
  for (const std::string_view pattern : {"N.N", "Ne+N", "NeN", "N, N"}) {
    collapse(text, pattern);
  }
  return text.substr(0, longest);
}

std::string symptom_of(const Outcome& outcome) {
  const std::string message = normalised_message(outcome.cause);
  return formatted("{} | {} | {} | {}", verdict_names[outcome.verdict], outcome.stage,
                   outcome.frame, outcome.frame.starts_with("torch.") ? gist_of(message) : message);
}

bool symptom_is_signature(const Outcome& outcome) {
  // That an input is not as expected says nothing of who made it so, or expected otherwise.
  const bool names_operator = !first_line(outcome.cause).ends_with(" of an input");
  return (outcome.verdict == Verdict::layout_assert && names_operator) ||
         outcome.verdict == Verdict::compile_error || outcome.verdict == Verdict::spurious_error ||
         outcome.by_sanitizer;
}

bool computes(const Node& node) {
  return is_operator(node) && !node.op->returns_view;
}

Verdict kind_behind(Verdict kind, const std::vector<std::string>& operators) {
  return kind == Verdict::value && contains(operators, "as_strided") ? Verdict::stride : kind;
}

std::string signature_name(std::string_view op, Verdict kind) {
  for (const Kin& kin : kindred) {
    const bool is_member = kin.members.ends_with('*')
                               ? op.starts_with(kin.members.substr(0, kin.members.size() - 1))
                               : contains(split(kin.members, ' '), op);
    if (is_member && (!is_finding(kin.kinds[0]) || contains(kin.kinds, kind))) {
      return std::string(kin.name);
    }
  }
  return std::string(op);
}

std::string Signature::text() const {
  std::vector<std::string> names = operators;
  if (any_operator) {
    names.emplace_back("(any)");
  }
  if (unbacked) {
    names.emplace_back("(unbacked)");
  }
  std::ranges::sort(names);
  switch (basis) {
    case Basis::changing_aliasing:
      return symptom + " | aliasing that changes between calls";
    case Basis::outside_reads:
      return symptom + " | as_strided outside its argument";
    case Basis::operators:
    case Basis::surroundings:
      return formatted("{} | {}", symptom, join(names, " "));
    default:
      return symptom;
  }
}

Signature signature_of(const Outcome& outcome, const Case& reduced) {
  using Basis = Signature::Basis;
  if (symptom_is_signature(outcome)) {
    return {symptom_of(outcome)};
  }
  if (aliasing_changes(reduced)) {
    return {symptom_of(outcome), Basis::changing_aliasing};
  }
  if (outcome.reads_outside_argument) {
    return {symptom_of(outcome), Basis::outside_reads, {"as_strided"}};
  }
  if (is_about_surroundings(reduced)) {
    return {symptom_of(outcome), Basis::surroundings, surroundings_that_matter(reduced)};
  }
  Signature signature{symptom_of(outcome), Basis::operators};
  const bool is_general = has_only_views_and_stand_ins(reduced);
  const Verdict kind = kind_behind(outcome.verdict, operator_names(reduced.graph));
  for (const std::string& op : operators_that_matter(reduced)) {
    if (is_general && (op == "mul" || op == "view_as")) {
      signature.any_operator = true;
    } else {
      signature.operators.push_back(signature_name(op, kind));
    }
  }
  signature.unbacked = is_general && has_unbacked_input(reduced);
  // The neutral number may be a constant tensor too.
  if (contains(signature.operators, "arithmetic")) {
    std::erase(signature.operators, "full");
  }
  sort_unique(signature.operators);
  return signature;
}

std::string cause_text(const Outcome& outcome, const std::optional<Cure>& cure,
                       const Case* reduced) {
  if (!cure) {
    if (reduced == nullptr) {
      return "";
    }
    const Signature signature = signature_of(outcome, *reduced);
    if (signature.basis == Signature::Basis::surroundings && outcome.verdict <= Verdict::dtype) {
      return formatted("{} with: {}", outcome.stage, join(signature.operators, " "));
    }
    return signature.basis == Signature::Basis::operators &&
                   !has_only_views_and_stand_ins(*reduced) &&
                   kind_behind(outcome.verdict, operator_names(reduced->graph)) == Verdict::stride
               ? formatted("the strides of: {}", join(signature.operators, " "))
               : "";
  }
  const std::string text = formatted("{}: {}", cure->kind, join(cure->names, " "));
  const bool is_error =
      outcome.verdict == Verdict::compile_error || outcome.verdict == Verdict::spurious_error;
  if (is_error && !outcome.frame.empty()) {
    return formatted("{} | {}", text, outcome.frame);
  }
  // A pass may only be where an earlier mistake is noticed, and a decomposition may just lack
  // checks.
  const bool stands_apart =
      outcome.verdict == Verdict::compile_error
          ? cure->kind == "pass" || cure->kind == "option"
          : outcome.verdict == Verdict::missing_error && cure->kind == "decomposition";
  return stands_apart ? formatted("{} | {}", text, verdict_names[outcome.verdict]) : text;
}

std::string title_of(const Outcome& outcome, const Case& reduced) {
  constexpr size_t most_names = 4;
  std::vector<std::string> names = operators_that_matter(reduced);
  // Another layout is harmless until as_strided exposes it.
  if (contains(operator_names(reduced.graph), "as_strided") && !contains(names, "as_strided")) {
    names.emplace_back("as_strided");
  }
  if (names.size() > most_names) {
    names.resize(most_names);
    names.emplace_back("...");
  }
  const std::string message = normalised_message(outcome.cause);
  const std::vector<std::string> around = surroundings_of(reduced);
  return formatted("{} in {}{}{}{}", verdict_names[outcome.verdict],
                   names.empty() ? "an empty graph" : join(names, ", "),
                   around.empty() ? "" : formatted(" (with {})", join(around, ", ")),
                   message.empty() ? "" : ": ", message);
}

}  // namespace skew
