#include "targets/torch/torch_target.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/options.h"
#include "graph/print/python_calls.h"
#include "oracle/gpu_failures.h"
#include "oracle/poison.h"
#include "targets/torch/compilation.h"
#include "targets/torch/environment.h"

namespace skew {
namespace {

constexpr size_t cases_in_a_batch = 64;

// The worker's word that the call lost the GPU's context.
bool reports_loss(const CallReport& report) {
  return !report.error.empty() && report.error.front().type == "ContextLost";
}

Observation failed_with(const CallReport& report, Failure failure) {
  Observation observation{.failure = std::move(failure)};
  if (reports_loss(report)) {
    account_for_gpu(observation, GpuLoss{report.error.front().code, report.error.front().message});
  } else if (find_type(report.error, {"OutOfMemoryError"}) != nullptr) {
    observation.failure = {.type = Failure::Class::refused,
                           .message = std::string(out_of_memory_text)};
  }
  return observation;
}

// A pool is built outside any case's options, so those that could reach the C++ flags keep it out.
WorkerProgram compiled_program(const Case& given, const TorchSettings& settings,
                               const TorchRow& row, Kernels kernels, Scrutiny scrutiny) {
  const Case test = with_options(given, settings.options);
  const bool own_flags = std::ranges::any_of(test.options, [](const auto& option) {
    const auto is_among = [&](std::initializer_list<std::string_view> prefixes) {
      return std::ranges::any_of(prefixes,
                                 [&](auto prefix) { return option.first.starts_with(prefix); });
    };
    // The second ones change only the source.
    return is_among({"inductor.aot", "inductor.cpp"}) &&
           !is_among({"inductor.cpp.inject_", "inductor.cpp.threads", "inductor.cpp.min_chunk_size",
                      "inductor.cpp.dynamic_threads", "inductor.cpp.enable_loop_tail_vec",
                      "inductor.cpp.enable_tiling_heuristics", "inductor.cpp.enable_concat_linear",
                      "inductor.cpp.weight_prepack"});
  });
  return {.source = compiled_module(test, row),
          .title = test.title,
          .seed = test.seed,
          .kernels = own_flags ? Kernels::plain : kernels,
          .is_scalar = scrutiny == Scrutiny::scalar};
}

// A busy machine can cause one time-out, and a kill is not the case's doing.
WorkerRun persistently(const std::function<WorkerRun()>& attempt) {
  for (int tries = 1;; ++tries) {
    WorkerRun run = attempt();
    const bool has_hung = run.death && run.death->type == Failure::Class::hang;
    if (tries >= (run.was_killed ? Ending::tries_after_kills : has_hung ? 2 : 1)) {
      return run;
    }
  }
}

// Else every case would be a compile error, and its reproducer would agree.
void stop_if_disk_is_full(const PythonError& error) {
  for (const PythonException& exception : error) {
    for (const int cause : {ENOSPC, EDQUOT}) {
      // All that Inductor keeps of the C++ compiler's failure is what it printed.
      const bool stopped_build =
          exception.type == "CppCompileError" &&
          exception.message.find(std::generic_category().message(cause)) != std::string::npos;
      if (stopped_build || (exception.type == "OSError" && exception.code == cause)) {
        throw std::system_error(cause, std::generic_category(), "PyTorch cannot write its files");
      }
    }
  }
}

// The calls that a crash or hang cut off share its fate.
Observations completed(Observations observations, const Case& test, const WorkerRun& run) {
  observations.resize(test.calls.size(), {.failure = run.death});
  return observations;
}

// Why some of the program never reached the backend, if it did not.
std::optional<std::string> why_eager(const CallReport& report, bool only_at_boundaries) {
  for (const std::string& reason : report.graph_breaks) {
    if (only_at_boundaries && reason.find("torch._dynamo.graph_break()") == std::string::npos) {
      return formatted("it ran eagerly in part: {}", first_line(trimmed(reason)));
    }
  }
  if (report.graphs == 0) {
    return "it ran eagerly: Dynamo compiled no graph";
  }
  return std::nullopt;
}

void borrow_values(std::vector<Snapshot>& compiled, const std::vector<Snapshot>& eager) {
  for (size_t i = 0; i < std::min(compiled.size(), eager.size()); ++i) {
    if (compiled[i].bytes.size() == eager[i].bytes.size()) {
      compiled[i].bytes = eager[i].bytes;
    }
  }
}

void borrow_values(Observations& compiled, const Observations& eager) {
  for (size_t call = 0; call < compiled.size(); ++call) {
    if (eager[call].failure && !compiled[call].failure) {
      compiled[call] = eager[call];  // A kernel might have raised it.
    }
    borrow_values(compiled[call].outputs, eager[call].outputs);
    borrow_values(compiled[call].inputs, eager[call].inputs);
    borrow_values(compiled[call].gradients, eager[call].gradients);
  }
}

void name_predictions(const Case& test, CallReport& report) {
  for (size_t i = 0; i < report.predicted_results.size(); ++i) {
    const auto [position, result] = report.predicted_results[i];
    const Node& node = test.graph.nodes.at(position);
    Prediction& prediction = report.observation.predictions[i];
    prediction.op = node.op->full_name();
    prediction.name = result < node.results.size() ? node.results[result] : "_";
  }
}

}  // namespace

TorchTarget::TorchTarget(TorchSettings settings, TorchRow row)
    : settings_(std::move(settings)),
      row_(std::move(row)),
      worker_(std::make_shared<Worker>(settings_.python, settings_.scratch, settings_.pooling,
                                       settings_.prelude)) {}

TorchTarget::TorchTarget(const TorchTarget& sibling, TorchRow row, Scrutiny scrutiny)
    : settings_(sibling.settings_),
      row_(std::move(row)),
      scrutiny_(scrutiny),
      worker_(sibling.worker_) {
  settings_.target = row_.name;
}

TorchTarget::TorchTarget(const TorchTarget& sibling, const TorchSettings& chosen, TorchRow row,
                         Scrutiny scrutiny)
    : TorchTarget(sibling, std::move(row), scrutiny) {
  settings_.options.insert(chosen.options.begin(), chosen.options.end());
  settings_.uses_gpu = settings_.uses_gpu || chosen.uses_gpu;  // A script's host does not.
  settings_.timeout_seconds = chosen.timeout_seconds;
}

std::string TorchTarget::stage() const {
  return row_.stage.empty() ? row_.name : row_.stage;
}

bool TorchTarget::ready(bool for_gpu) {
  worker_->retire_if_bloated();
  if (!row_.packages.empty()) {
    worker_->require_packages(row_.name, row_.packages);
  } else if (row_.adapter.empty() && (row_.loader.empty() || contains(row_.name, ':'))) {
    worker_->require_backend(row_.name);
  }
  // Triton builds each kernel by itself, and needs nothing that the warm-up makes.
  return !for_gpu && row_.uses_inductor() && worker_->warm_up_inductor().can_pool &&
         settings_.pooling;
}

void TorchTarget::take_device_of(const Case& test) {
  if (is_on_gpu(test)) {
    worker_->open_context();
  } else {
    worker_->hide_gpus();
  }
}

Observations TorchTarget::run_on_gpu(const Case& test,
                                     Observations (TorchTarget::*run)(const Case&)) {
  Case moved = test;
  moved.device = "cuda";
  return observe_past_losses(
      moved, [&](const Case& rest) { return (this->*run)(rest); },
      [&] { worker_->renew_context(); });
}

Observations TorchTarget::run_eager(const Case& test) {
  if (settings_.uses_gpu || is_on_gpu(test)) {
    return run_on_gpu(test, &TorchTarget::run_eager_once);
  }
  return run_eager_once(test);
}

Observations TorchTarget::run_eager_once(const Case& test) {
  const WorkerProgram program{
      .source = eager_module(test), .seed = test.seed, .poison = Poison::fill()};
  WorkerRun run = persistently([&] {
    take_device_of(test);
    return worker_->run_eager(program, settings_.timeout_seconds);
  });
  Observations observations;
  for (CallReport& report : run.reports.front()) {
    observations.push_back(report.error.empty()
                               ? std::move(report.observation)
                               : failed_with(report, {.message = to_text(report.error)}));
  }
  return completed(std::move(observations), test, run);
}

Observations TorchTarget::interpret(const Case& test, std::vector<CallReport> reports) {
  const bool traced = row_.uses_torch_compile;
  if (const std::optional<std::string> why = traced ? why_compiling_is_off() : std::nullopt) {
    const Observation refusal{.failure = Failure{.type = Failure::Class::refused, .message = *why}};
    return {reports.size(), refusal};
  }
  // Without boundaries the graph is whole or the call raises, so a break is an earlier call's.
  // Where the program has more to break at, breaks are part of what is tested.
  const bool only_at_boundaries =
      !row_.contract.needs_pieces && may_break(test.graph) && language_of(test) == Language::flat;
  Observations eager;
  Observations observations;
  for (CallReport& report : reports) {
    stop_if_disk_is_full(report.error);
    if (reports_loss(report)) {
      observations.push_back(failed_with(report, {}));
    } else if (!report.error.empty()) {
      if (eager.empty() && reports_loss(reports.back())) {
        worker_->renew_context();
      }
      if (eager.empty()) {
        eager = run_eager(test);
      }
      const bool eager_raises = eager[observations.size()].failure.has_value();
      observations.push_back(
          failed_with(report, classify(report.error, eager_raises, row_.declining)));
    } else if (const std::optional<std::string> why =
                   traced ? why_eager(report, only_at_boundaries) : std::nullopt) {
      observations.push_back(
          {.failure = Failure{.type = Failure::Class::refused, .message = *why}});
    } else {
      name_predictions(test, report);
      observations.push_back(std::move(report.observation));
    }
  }
  return observations;
}

bool TorchTarget::skips_kernels_of(const Case& test) {
  const auto counts = [](const Node& node) {
    return node.op->traits.data_dependent || is_marker(node.op->kind) ||
           node.op->kind == OperatorKind::raise;
  };
  return scrutiny_ == Scrutiny::layouts && !row_.exports &&
         std::ranges::none_of(test.graph.nodes, counts) && ready(is_on_gpu(test));
}

Observations TorchTarget::run_alone(const Case& test) {
  const bool skipping = skips_kernels_of(test);
  const std::array programs{compiled_program(
      test, settings_, row_, skipping ? Kernels::skipped : Kernels::plain, scrutiny_)};
  WorkerRun run = persistently([&] {
    ready(is_on_gpu(test));
    take_device_of(test);
    return worker_->run_compiled(programs, settings_.timeout_seconds);
  });
  Observations observations = completed(interpret(test, std::move(run.reports.front())), test, run);
  if (skipping) {
    borrow_values(observations, run_eager(test));
  }
  return observations;
}

Observations TorchTarget::run_compiled(const Case& test) {
  if (settings_.uses_gpu || is_on_gpu(test)) {
    return run_on_gpu(test, &TorchTarget::run_alone);
  }
  const auto found =
      std::ranges::find_if(prepared_, [&](const auto& entry) { return entry.first == test; });
  was_prepared_ = found != prepared_.end();
  if (!was_prepared_) {
    return run_alone(test);
  }
  Observations observations = std::move(found->second);
  prepared_.erase(found);
  return observations;
}

Observations TorchTarget::run_variant(const Case& variant) {
  if (was_prepared_) {
    auto others = std::move(prepared_);
    prepare({&variant, 1});
    std::ranges::move(others, std::back_inserter(prepared_));
  }
  return run_compiled(variant);
}

Randomness TorchTarget::randomness(const Case& test) const {
  using Source = Randomness::Source;
  if (!row_.uses_inductor()) {
    return {row_.draws};
  }
  // A loaded program is compiled without the case's options.
  if (std::ranges::any_of(test.calls, &Call::exported)) {
    return {Source::own};
  }
  const std::string option = "inductor.fallback_random";
  const auto stated = test.options.find(option);
  if (stated == test.options.end()) {
    return {Source::own, {{option, true}}};
  }
  return {stated->second == Value(true) ? Source::generator : Source::own};
}

size_t TorchTarget::batch_size() const {
  return settings_.pooling && !settings_.uses_gpu && !row_.exports ? cases_in_a_batch : 1;
}

// A case that is left without a result here is run alone when it is asked for: one that was running
// when the worker died, or whose kernel does not build.
void TorchTarget::prepare(std::span<const Case> upcoming) {
  prepared_.clear();
  std::vector<const Case*> waiting = mapped(upcoming, [](const Case& test) { return &test; });
  std::erase_if(waiting, [&](const Case* test) {
    return settings_.uses_gpu || is_on_gpu(*test) || needs_own_compiler(*test) ||
           !row_.loader.empty() || language_of(*test) > language() || skips_kernels_of(*test);
  });
  while (settings_.pooling && !waiting.empty()) {
    const Kernels kernels = ready(false) ? Kernels::pooled : Kernels::plain;
    worker_->hide_gpus();
    WorkerRun run = worker_->run_compiled(mapped(waiting,
                                                 [&](const Case* test) {
                                                   return compiled_program(*test, settings_, row_,
                                                                           kernels, scrutiny_);
                                                 }),
                                          settings_.timeout_seconds);
    std::vector<const Case*> bystanders;
    for (size_t i = 0; i < waiting.size(); ++i) {
      const Case& test = *waiting[i];
      if (run.reports[i].size() == test.calls.size()) {
        prepared_.emplace_back(test, interpret(test, std::move(run.reports[i])));
      } else if (run.death && run.running && *run.running != i) {
        bystanders.push_back(&test);
      }
    }
    waiting = std::move(bystanders);
  }
}

TargetFacts TorchTarget::facts() {
  TargetFacts facts{.pooled = ready(settings_.uses_gpu)};
  facts.torch_version = worker_->torch_version();
  if (!row_.packages.empty()) {
    facts.packages = worker_->require_packages(row_.name, row_.packages);
  }
  facts.is_switched_off = row_.uses_torch_compile && why_compiling_is_off();
  if (settings_.uses_gpu) {
    worker_->require_gpu();
  }
  if (settings_.uses_gpu || !row_.uses_inductor()) {
    return facts;
  }
  const InductorFacts& inductor = worker_->warm_up_inductor();
  facts.vector_isa = inductor.vector_isa;
  facts.vectorised = inductor.vectorised;
  facts.cxx = inductor.cxx;
  if (!inductor.vectorised && !why_compiling_is_off()) {
    facts.warnings.emplace_back(
        "Inductor emits only scalar code here, so NO BUG IN VECTORISED CODE CAN BE FOUND");
  }
  if (settings_.pooling && !inductor.can_pool) {
    facts.warnings.emplace_back(
        "this PyTorch lacks the hooks for pooled builds, so each kernel is built by itself");
  }
  return facts;
}

}  // namespace skew
