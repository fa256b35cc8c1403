#include "fuzz/triage/investigate.h"

#include <algorithm>

#include "fuzz/triage/case_trials.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

// Confirming a case that is still large takes a minute, which a campaign that has been told to stop
// does not spend on a failure of low severity. Nor does it wait for a hang.
Investigation investigate_on(const Selection& selection, Target& target, const Case& failing,
                             const Outcome* seen, const std::vector<Finding>& known,
                             const InvestigationHooks& hooks) {
  if (seen != nullptr && (seen->verdict == Verdict::hang ||
                          selection.contract().severity_of(seen->verdict) == Severity::low)) {
    target.interrupt_when(hooks.should_stop);
  }
  Investigation investigation;
  try {
    const Outcome outcome = seen != nullptr ? *seen : checking_on(target, Rigour::full)(failing);
    investigation = investigate_in_place(selection, target, failing, outcome, known, hooks);
  } catch (const Interrupted&) {
    investigation.outcome.verdict = Verdict::skipped;
  }
  target.interrupt_when(nullptr);
  return investigation;
}

std::vector<std::unique_ptr<Target>> controls_that_pass(const Subject& subject, const Case& test,
                                                        VersionVerdicts& verdicts) {
  std::vector<std::unique_ptr<Target>> controls;
  for (const std::string& python : subject.control_pythons) {
    Selection selection = subject.selection;
    selection.python = python;
    std::unique_ptr<Target> control = selection.start();
    verdicts.emplace_back(control->facts().torch_version, check(*control, test).verdict);
    if (verdicts.back().second == Verdict::pass) {
      controls.push_back(std::move(control));
    }
  }
  return controls;
}

// A message carries only text unharmed, and a model's file is none.
Json packed(const Files& files) {
  Json json = Json::object();
  for (const auto& [name, content] : files) {
    const bool is_ascii =
        std::ranges::all_of(content, [](unsigned char byte) { return byte < 0x80; });
    json[name] =
        is_ascii ? Json(content) : Json(std::vector<uint8_t>(content.begin(), content.end()));
  }
  return json;
}

Files unpacked(const Json& json) {
  Files files;
  for (const auto& [name, content] : json.items()) {
    if (content.is_string()) {
      files[name] = content.get<std::string>();
    } else {
      const auto bytes = content.get<std::vector<uint8_t>>();
      files[name].assign(bytes.begin(), bytes.end());
    }
  }
  return files;
}

}  // namespace

void Inquiry::hear(const Json& message) {
  if (message.contains("case")) {
    case_text = message.at("case");
    has_whole_case = message.at("whole");
  } else if (message.contains("nodes")) {
    nodes = message.at("nodes").get<size_t>();
  } else if (message.contains("finding")) {
    dossier = {message.at("finding"), unpacked(message.at("attachments")), message.at("head")};
  } else {
    outcome = message.at("outcome").get<Outcome>();
    is_on_baseline = message.value("on_baseline", false);
  }
}

void tell_case(const Channel& parent, const Case& test, bool is_whole) {
  parent.send({{"case", to_yaml(test)}, {"whole", is_whole}});
}

void tell_dossier(const Channel& parent, const Dossier& dossier) {
  parent.send({{"finding", dossier.finding},
               {"attachments", packed(dossier.attachments)},
               {"head", dossier.head}});
}

Case reduce_beside_baseline(Verdict verdict, const InvestigationHooks& hooks,
                            const std::function<Case(const InvestigationHooks&)>& reduce) {
  Case reduced = reduce(hooks);
  if (!hooks.is_on_baseline || !hooks.is_on_baseline(reduced, verdict)) {
    return reduced;
  }
  InvestigationHooks wary = hooks;
  wary.passes_controls = [&](const Case& test) {
    return hooks.passes_controls(test) && !hooks.is_on_baseline(test, verdict);
  };
  return reduce(wary);
}

bool Investigator::is_on_baseline(const Case& test, Verdict verdict) {
  if (baseline_.empty() && subject_.baseline) {
    for (const Selection& selection : with_each_backend(*subject_.baseline)) {
      baseline_.emplace_back(selection);
    }
  }
  return std::ranges::any_of(baseline_, [&](Checker& checker) {
    checker.prepare({test});
    return is_shared(verdict, checker.check(test).verdict);
  });
}

void Investigator::investigate(Target* warm, const Case& failing, const std::vector<Finding>& known,
                               const Shared<bool>& stop, const Channel& parent,
                               const Outcome* seen) {
  VersionVerdicts other_versions;
  std::vector<std::unique_ptr<Target>> controls =
      controls_that_pass(subject_, failing, other_versions);
  const auto passes_controls = [&](const Case& test) {
    return std::ranges::all_of(controls, [&](const std::unique_ptr<Target>& control) {
      return check(*control, test).verdict == Verdict::pass;
    });
  };
  InvestigationHooks hooks{
      .on_confirmed = [&](const Dossier& dossier) { tell_dossier(parent, dossier); },
      .on_progress =
          [&](const Case& best) { parent.send({{"nodes", operator_names(best.graph).size()}}); },
      .should_stop = [&] { return stop.get(); },
      .passes_controls = passes_controls,
      .other_versions = std::move(other_versions)};
  // A baseline says better than the corpus what is known.
  if (subject_.baseline) {
    hooks.is_on_baseline = [this](const Case& test, Verdict verdict) {
      return is_on_baseline(test, verdict);
    };
  } else {
    hooks.shipped = shipped_ ? &*shipped_ : &shipped_.emplace(subject_.selection);
    hooks.takes_shipped_case = seen != nullptr;
  }
  tell_case(parent, failing, true);
  const Selection& selection = subject_.selection;
  const bool in_place = selection.descriptor().has_worker;
  std::unique_ptr<Target> own = in_place && warm == nullptr ? selection.start() : nullptr;
  const Investigation investigation =
      in_place ? investigate_on(selection, own ? *own : *warm, failing, seen, known, hooks)
               : investigate_in_children(selection, failing, known, hooks);
  // The parent may end this process as soon as it has the outcome.
  own.reset();
  controls.clear();
  if (warm == nullptr) {
    baseline_.clear();
  }
  if (investigation.dossier) {
    tell_dossier(parent, *investigation.dossier);
  }
  parent.send({{"outcome", investigation.outcome}, {"on_baseline", investigation.is_on_baseline}});
}

}  // namespace skew
