#include "graph/case/options.h"

#include <array>
#include <cmath>

#include "base/algorithm.h"
#include "graph/case/inductor_switches.h"
#include "graph/case/precision.h"

namespace skew {
namespace {

constexpr std::string_view inductor = "inductor.";

// The entries of Inductor's config that take a word, or several with commas between them.
struct Choice {
  std::string_view name;
  std::string_view words;  // In lower case.
};

constexpr std::string_view libraries = "aten ck cktile cpp cutedsl cutlass nvgemm triton";
constexpr std::string_view kernel_names = "inductor_node original_aten torch";
constexpr std::string_view planted_bugs = "accuracy compile_error runtime_error";

constexpr auto choices = std::to_array<Choice>({
    {"aot_inductor.compile_wrapper_opt_level", "o0 o1 o2 o3"},
    {"cpp.descriptive_names", kernel_names},
    {"cpp.enable_floating_point_contract_flag", "fast off on"},
    {"cpp.inject_log1p_bug_TESTING_ONLY", planted_bugs},
    {"cpp.inject_relu_bug_TESTING_ONLY", planted_bugs},
    {"cpu_backend", "cpp halide pallas triton"},
    {"cuda_backend", "halide pallas triton"},
    {"layout_opt_default", "0 1"},
    {"max_autotune_conv_backends", libraries},
    {"max_autotune_conv_bwd_input_backends", libraries},
    {"max_autotune_conv_bwd_weight_backends", libraries},
    {"max_autotune_flex_search_space", "default exhaustive"},
    {"max_autotune_gemm_backends", libraries},
    {"max_autotune_gemm_search_space", "default exhaustive"},
    {"memory_pool", "combined intermediates none outputs"},
    {"mixed_mm_choice", "aten default heuristic triton"},
    {"numerics", "default strict"},
    {"pre_grad_pass_timing", "default early late"},
    {"test_configs.track_memory_lifecycle", "assert log"},
    {"triton.descriptive_names", kernel_names},
    {"triton.inject_relu_bug_TESTING_ONLY", planted_bugs},
    {"triton_kernel_default_layout_constraint", "flexible_layout needs_fixed_stride_order"},
    {"worker_start_method", "fork spawn subprocess"},
});

const Choice* choice_named(std::string_view entry) {
  const auto* found = std::ranges::find(choices, entry, &Choice::name);
  return found == choices.end() ? nullptr : found;
}

bool is_among(const std::string& text, const Choice& choice) {
  const std::vector<std::string_view> words = split(choice.words, ' ');
  return std::ranges::all_of(split(text, ','), [&](std::string_view word) {
    return contains(words, lower_case(trimmed(word)));
  });
}

void require_one_of(const std::string& name, const Value& value,
                    const std::vector<std::string_view>& words) {
  if (!value.is<std::string>() || !contains(words, value.as<std::string>())) {
    throw InputError(formatted("the option {} takes only {}", name, join(words, ", ")));
  }
}

std::string why_not(const std::string& name) {
  const std::string entry = name.starts_with(inductor) ? name.substr(inductor.size()) : "";
  if (const Choice* choice = choice_named(entry)) {
    return formatted("in a case file, the option {} takes only {}", name,
                     join(split(choice->words, ' '), ", "));
  }
  if (contains(inductor_switches(), entry)) {
    return formatted("in a case file, the option {} takes only true, false or a number", name);
  }
  return formatted("a case file cannot set the option {}, which is not known to be harmless",
                   one_line(name));
}

}  // namespace

bool is_frozen(const Options& options) {
  const auto found = options.find(freezing_option);
  return found != options.end() && found->second == Value(true);
}

bool is_inert(const std::string& name, const Value& value) {
  if (!name.starts_with(inductor)) {
    return !name.starts_with(runtime_prefix);
  }
  const std::string entry = name.substr(inductor.size());
  if (const auto* text = value.get<std::string>()) {
    const Choice* choice = choice_named(entry);
    return choice != nullptr && is_among(*text, *choice);
  }
  // More would have a case start as many processes as it likes.
  return entry == "compile_threads" ? value == Value(1)
                                    : value.is_real() && contains(inductor_switches(), entry);
}

void check_case_option(const std::string& name, const Value& value) {
  if (is_precision_option(name)) {
    Precision trial;
    apply_precision_option(name, value, trial);
  } else if (name == budget_option) {
    if (!value.is_real() || std::isnan(value.to_real()) || value.to_real() < 0 ||
        value.to_real() > 1) {
      throw InputError(formatted("the option {} must be a number from 0 to 1", name));
    }
  } else if (name == attention_option) {
    require_one_of(name, value, {"flash", "efficient", "cudnn", "math"});
  } else if (name == user_kernel_option) {
    require_one_of(name, value, {"flat", "rows", "tuned", "library"});
  } else if (!is_inert(name, value)) {
    throw InputError(
        formatted("{}; if you trust it, take it out and give it with --option", why_not(name)));
  }
}

Options inert_among(Options options) {
  std::erase_if(options, [](const auto& option) { return !is_inert(option.first, option.second); });
  return options;
}

Options active_among(Options options) {
  std::erase_if(options, [](const auto& option) { return is_inert(option.first, option.second); });
  return options;
}

Case with_options(Case test, const Options& options) {
  for (const auto& [name, value] : options) {
    test.options[name] = value;
  }
  return test;
}

std::string option_assignment(const std::string& name, const Value& value) {
  // Quotes keep text from being read as a number or a truth value.
  const auto* text = value.get<std::string>();
  const bool is_path = text != nullptr && text->starts_with('/');
  return formatted("{}={}", name, is_path ? *text : to_text(value));
}

}  // namespace skew
