#include "reports/render/finding_rows.h"

#include <algorithm>

#include "base/files.h"
#include "graph/yaml/case_file.h"
#include "reports/render/campaign_reports.h"
#include "reports/render/graph_picture.h"
#include "reports/render/markup.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

std::string picture_of(const Finding& finding, const fs::path& folder) {
  try {
    return formatted(
        R"(<section><h3>Graph <small>the failure shows at the marked node</small></h3><div class="scroll">{}</div></section>)",
        graph_picture(load_case(folder / "case.yaml"), finding.node));
  } catch (const InputError& error) {
    return formatted("<section><h3>Graph</h3><p>{}</p></section>", markup_text(error.what()));
  }
}

std::string contrasts_of(const Finding& finding) {
  const bool has_precise = std::ranges::any_of(
      finding.contrasts, [](const Contrast& line) { return !line.precise.empty(); });
  const bool has_places =
      !finding.contrasts.empty() && !finding.difference.ends_with(finding.contrasts[0].what);
  const auto cell = [](bool wanted, std::string_view tag, const std::string& text) {
    return wanted ? formatted("<{0}>{1}</{0}>", tag, markup_text(text)) : "";
  };
  std::string text = formatted(
      R"(<h3>What differs</h3><p>{}</p><table class="contrast"><tr>{}<th>Eager</th><th>Compiled</th>{}</tr>)",
      markup_text(finding.difference), cell(has_places, "th", ""),
      cell(has_precise, "th", "float64"));
  for (const Contrast& line : finding.contrasts) {
    text += formatted(R"(<tr>{}{}<td class="wrong">{}</td>{}</tr>)",
                      cell(has_places, "th", line.what), cell(true, "td", line.eager),
                      markup_text(line.compiled), cell(has_precise, "td", line.precise));
  }
  return text + "</table>";
}

std::string known_issue_of(const Finding& finding) {
  const std::string link = markup_text(finding.link);
  const std::string anchor = is_web_address(finding.link)
                                 ? formatted(R"(<a rel="noreferrer" href="{0}">{0}</a>)", link)
                                 : link;
  return std::string(trimmed(markup_text(finding.note) + " " + anchor));
}

std::string blame_of(const Finding& finding) {
  std::string text = "<h3>Blame</h3><dl>";
  const auto add = [&](std::string_view name, const std::string& markup) {
    text += markup.empty() ? "" : formatted("<dt>{}</dt><dd>{}</dd>", name, markup);
  };
  add("Stage", markup_text(finding.stage));
  add("Raised in", markup_text(finding.frame));
  add("Ablation", join(finding.ablation, " ", [](const auto& stage) {
        return formatted(R"(<span class="stage {}">{}: {}</span>)",
                         is_finding(stage.second) ? "wrong" : "right", markup_text(stage.first),
                         verdict_names[stage.second]);
      }));
  add("Cure", join(finding.origin.cures, "<br>",
                   [](const Cure& cure) { return markup_text(to_text(cure)); }));
  add("Variants", join(finding.variants, "<br>", [](const FindingVariant& variant) {
        return formatted("{}{} <code>{}</code>", markup_text(variant.title),
                         variant.reduced ? "" : " (not reduced)", markup_text(variant.file()));
      }));
  add("Repeats", formatted("in {} of {}", finding.repeats, counted(finding.attempts, "fresh run")));
  add("Signature", formatted("<code>{}</code>", markup_text(finding.signature)));
  add("Id", formatted("<code>{}</code>", markup_text(finding.id)));
  add("In its folder", formatted("<code>{}</code>", markup_text(finding.replay)));
  return text + "</dl>";
}

// A file that is too long to read here is not cut short, since a part of it would not run.
std::string listing_of(const fs::path& path, bool open) {
  constexpr uintmax_t longest = 200'000;
  std::error_code missing;
  const uintmax_t size = fs::file_size(path, missing);
  const std::string name = markup_text(path.filename().string());
  if (missing || size > longest) {
    return missing ? "" : formatted("<p>{} is too long to show here.</p>", name);
  }
  return formatted(
      R"(<details class="file"{}><summary>{}</summary><button type="button" class="copy">Copy</button><pre><code>{}</code></pre></details>)",
      open ? " open" : "", name, markup_text(read_file(path)));
}

}  // namespace

std::string finding_table_head() {
  std::string text = "<thead><tr>";
  for (const std::string_view title :
       {"Status", "Severity", "Finding", "Target", "Stage", "Nodes", "Seen", "First case"}) {
    text += formatted(R"(<th><button type="button">{}</button></th>)", title);
  }
  return text + "</tr></thead>";
}

std::string finding_rows(const Finding& finding, const fs::path& folder, bool open) {
  std::string title =
      formatted(R"(<button type="button" class="title" aria-expanded="{}">{}</button>)", open,
                markup_text(finding.title));
  if (finding.is_flaky()) {
    title += formatted(R"( <span class="tag">flaky: {}</span>)", flakiness_of(finding));
  }
  for (const std::string& need : finding.needs) {
    title += formatted(R"( <span class="tag">needs {}</span>)", markup_text(need));
  }
  if (!finding.variants.empty()) {
    title +=
        formatted(R"( <span class="tag">{}</span>)", counted(finding.variants.size(), "variant"));
  }
  if (!finding.reduced) {
    title += R"( <span class="tag">partly reduced</span>)";
  }
  if (const std::string known = known_issue_of(finding); !known.empty()) {
    title += formatted(R"(<div class="note">{}</div>)", known);
  }
  const std::string row = formatted(
      R"(<tr class="row"><td data-order="{0}"><span class="badge {1}">{1}</span></td>)"
      R"(<td data-order="{2}" class="{3}">{3}</td><td>{4}</td><td>{5}</td><td>{6}</td>)"
      R"(<td data-order="{7}">{7}</td><td data-order="{8}">{8}</td><td data-order="{9}">{9}</td></tr>)",
      static_cast<int>(finding.status), status_names[finding.status],
      -static_cast<int>(finding.severity), severity_names[finding.severity], title,
      markup_text(finding.target), markup_text(finding.stage), finding.ops.size(),
      finding.status == Status::fixed ? 0 : finding.count, finding.first_case);
  const std::string reproducer =
      listing_of(folder / "repro.py", true) + listing_of(folder / "repro.cpp", true);
  const std::string detail =
      finding.is_only_in_corpus()
          ? "<p>The corpus expects it to fail on this version of PyTorch, and it passes.</p>"
          : formatted(R"(<div class="columns">{}<section>{}{}</section></div>{}{})",
                      picture_of(finding, folder), contrasts_of(finding), blame_of(finding),
                      reproducer, listing_of(folder / "case.yaml", reproducer.empty()));
  return formatted(
      R"(<tbody id="{}" class="finding{}" data-status="{}" data-severity="{}" data-words="{}">{})"
      R"(<tr class="detail"><td colspan="8">{}</td></tr></tbody>)"
      "\n",
      markup_text(finding.id), open ? " open" : "", status_names[finding.status],
      severity_names[finding.severity],
      markup_text(formatted("{} {} {}", finding.id, finding.signature, join(finding.ops, " "))),
      row, detail);
}

}  // namespace skew
