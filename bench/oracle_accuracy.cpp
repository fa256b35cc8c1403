// Whether the oracle reports what is no bug, and whether it sees what is one. Eager stands in for
// the compiler, so every finding of `twice` and `scalar` is false or a bug of eager's.
#include <cmath>
#include <cstdio>
#include <iostream>

#include <CLI/CLI.hpp>

#include "base/algorithm.h"
#include "base/process/child.h"
#include "base/process/interrupts.h"
#include "base/process/scratch_folder.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/case_source.h"
#include "graph/torch/settings.h"
#include "graph/yaml/case_file.h"
#include "oracle/poison.h"
#include "reports/render/campaign_reports.h"
#include "targets/wire.h"

namespace skew {
namespace {

// Fresh memory holds another byte on each side, unless the oracle asks for its own.
struct Twice : Target {
  std::string stage() const override { return "eager"; }
  Language language() const override { return Language::python; }
  Observations run_eager(const Case& test) override { return poisoned(test, 0xee); }
  Observations run_compiled(const Case& test) override { return poisoned(test, 0x42); }

  static Observations poisoned(const Case& test, uint8_t fill) {
    const Poison poison(Poison::fill().value_or(fill));
    return observe_eager(test);
  }
};

// LibTorch picks its kernels once in a process, so the scalar ones run in another.
struct Scalar : Target {
  ScratchFolder folder;
  Child process{
      Command{{"/proc/self/exe", "serve"}, {"ATEN_CPU_CAPABILITY=default"}, folder.path() / "log"}};

  std::string stage() const override { return "scalar eager"; }
  Language language() const override { return Language::python; }
  Observations run_compiled(const Case& test) override {
    process.channel().send(to_yaml(test));
    const std::optional<Json> answer = process.receive(300);
    if (!answer) {
      std::abort();  // The campaign files it as this case's crash.
    }
    return read_observations(*answer, process.channel().attached());
  }
};

void serve() {
  Channel parent(3);
  while (const std::optional<Json> text = parent.receive()) {
    send_observations(parent, observe_eager(read_case(text->get<std::string>())));
  }
}

// Makes one finite, non-zero element of a float32 output 1% larger. False if there is none.
bool plant_error(Observations& calls, Choices& choices) {
  std::vector<std::byte*> elements;
  for (Observation& call : calls) {
    for (Snapshot& output : call.outputs) {
      for (size_t i = 0; output.dtype == DType::float32 && i < output.count(); ++i) {
        if (std::isnormal(output.number(i).real())) {
          elements.push_back(&output.bytes[i * sizeof(float)]);
        }
      }
    }
  }
  if (!elements.empty()) {
    std::byte* element = choices.pick_from(elements);
    write_floating(DType::float32, element, 1.01 * read_floating(DType::float32, element));
  }
  return !elements.empty();
}

void plant_errors(const Campaign& campaign) {
  const CaseSource source(campaign.subject.selection, campaign.profile);
  Twice target;
  Choices choices(campaign.seed.value_or(0));
  Counts verdicts;
  uint64_t planted = 0;
  for (uint64_t number = 0; number < campaign.cases; ++number) {
    const Generated generated = generate(campaign.seed.value_or(0), number, source.options());
    const Observations eager = observe_eager(generated.test);
    Observations wrong = eager;
    if (contains(generated.features, "real_data") && plant_error(wrong, choices)) {
      ++planted;
      ++verdicts[std::string(verdict_names[judge(target, generated.test, eager, wrong).verdict])];
    }
  }
  std::cout << formatted("Planted in {}:\n", counted(planted, "case"));
  for (const auto& [verdict, count] : verdicts) {
    std::cout << formatted("  {} {}\n", verdict, percentage(count, planted));
  }
}

int run(const std::string& part, Campaign campaign) {
  if (part == "serve") {
    serve();
    return 0;
  }
  if (part == "planted") {
    plant_errors(campaign);
    return 0;
  }
  Descriptor descriptor = campaign.subject.selection.descriptor();
  descriptor.start = [part](auto&&...) -> std::unique_ptr<Target> {
    if (part == "twice") {
      return std::make_unique<Twice>();
    }
    return std::make_unique<Scalar>();
  };
  campaign.subject.selection.own = std::make_shared<Descriptor>(descriptor);
  catch_interrupts();
  StatusLine status;
  const Summary summary = run_campaign(campaign, status);
  std::cout << to_text(summary, campaign.folder);
  return summary.findings.empty() ? 0 : 1;
}

}  // namespace
}  // namespace skew

int main(int argc, char** argv) try {
  std::string part;
  // Any of PyTorch's backends gets every operator, and gradients.
  skew::Campaign campaign{.subject = {{.target = "eager"}}, .seed = 1, .cases = 10'000};
  campaign.folder = "skew-out/oracle-accuracy";
  CLI::App app("Measures the oracle's false reports and its misses");
  app.add_option("PART", part,
                 "twice: eager against eager, on differently poisoned memory; scalar: against its "
                 "unvectorised kernels; planted: against itself with a 1% error in one element")
      ->required()
      ->check(CLI::IsMember({"twice", "scalar", "planted", "serve"}));
  app.add_option("--profile", campaign.profile, "A name or a file");
  app.add_option("--seed", campaign.seed, "Decides the cases");
  app.add_option("--cases", campaign.cases, "How many");
  app.add_option("--jobs", campaign.jobs, "Workers")->check(CLI::Range(1, 256));
  app.add_option("--out", campaign.folder, "The campaign's folder");
  CLI11_PARSE(app, argc, argv);
  skew::prepare_libtorch();
  return skew::run(part, campaign);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
}
