#include "reports/render/page.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/algorithm.h"
#include "reports/render/campaign_reports.h"
#include "reports/render/coverage.h"
#include "reports/render/finding_rows.h"
#include "reports/render/markup.h"
#include "reports/render/plot.h"
#include "reports/render/terminal.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr auto assets = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "page_assets.inc"
});

std::string_view asset(std::string_view name) {
  return std::ranges::find(assets, name, &decltype(assets)::value_type::first)->second;
}

std::string date_text(double unix_seconds) {
  const auto time = static_cast<std::time_t>(std::clamp(unix_seconds, 0.0, 1e11));
  std::tm utc{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M UTC", gmtime_r(&time, &utc));
  return text.data();
}

// "1,234,567"
std::string grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : formatted("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string header_of(const Summary& summary, const fs::path& folder) {
  std::vector<std::string> facts;
  if (!summary.timeline.empty()) {
    facts.push_back(date_text(summary.timeline.front().first));
  }
  if (summary.parts.empty() || summary.seed != 0) {
    facts.push_back(formatted("seed {}", summary.seed));
  }
  for (const Settings* named : {&summary.settings, &summary.versions}) {
    for (const auto& [name, value] : *named) {
      if (!value.empty() && value != "0/1") {
        facts.push_back(markup_text(formatted("{} {}", name, value)));
      }
    }
  }
  std::string text = formatted(R"(<header><h1>{}</h1><p class="facts">{}</p><div class="tiles">)",
                               markup_text(title_of(summary)), join(facts, " &middot; "));
  const auto tile = [&](std::string_view style, const std::string& value, std::string_view name) {
    text += formatted(R"(<div class="tile {}"><b>{}</b>{}</div>)", style, value, name);
  };
  const std::vector<const Finding*> findings = in_report_order(summary);
  for (const std::string_view name : status_names.names) {
    const auto count = std::ranges::count(findings, status_names.parse(name), &Finding::status);
    tile(count > 0 ? name : "", grouped(count), name);
  }
  tile("", grouped(summary.cases), "cases");
  tile("", duration_text(summary.wall_seconds), "wall time");
  tile("", duration_text(summary.cpu_seconds), "CPU time");
  tile("", percentage(summary.inconclusive, summary.cases), "inconclusive");
  text += "</div>";
  for (const std::string& caveat : caveats_of(summary, folder)) {
    text += formatted(R"(<p class="caveat">{}</p>)", markup_text(caveat));
  }
  return text + "</header>\n";
}

template <typename Names>
std::string chooser(const Names& names) {
  return formatted(
      R"(<select id="{0}" aria-label="{0}"><option value="">any {0}</option>{1}</select>)",
      names.what, join(names.names, "", [](std::string_view name) {
        return formatted("<option>{}</option>", name);
      }));
}

std::string findings_of(const Summary& summary, const fs::path& folder) {
  const std::vector<const Finding*> order = in_report_order(summary);
  if (order.empty()) {
    return "<h2>Findings</h2><p>No findings.</p>\n";
  }
  std::string text = formatted(
      R"(<h2>Findings</h2><div class="filters"><input id="words" type="search" aria-label="Filter" )"
      R"(placeholder="Filter by operator, message, target or id">{}{}<output id="shown"></output></div>)"
      R"(<table id="findings">{})",
      chooser(status_names), chooser(severity_names), finding_table_head());
  for (const Finding* finding : order) {
    fs::path home = folder / "findings" / finding->id;
    if (std::error_code ignored; !fs::exists(home, ignored)) {
      home = fs::path(summary.policy.history) / "findings" / finding->id;
    }
    text += finding_rows(*finding, home,
                         finding == order.front() && finding->status <= Status::regressed);
  }
  return text + "</table>\n";
}

std::string plots_of(const Summary& summary) {
  if (summary.timeline.empty()) {
    return "";
  }
  const double start = summary.timeline.front().first;
  const double end = summary.timeline.back().first;
  std::vector<double> times = mapped(summary.findings, &Finding::first_time);
  std::ranges::sort(times);
  Timeline steps{{start, 0}};
  for (size_t i = 0; i < times.size(); ++i) {
    steps.insert(steps.end(), {{times[i], i}, {times[i], i + 1}});
  }
  steps.emplace_back(end, times.size());
  return formatted(R"(<h2>Over time</h2><div class="columns">{}{}</div>)",
                   plot("Cases checked", summary.timeline, start, end),
                   plot("Findings", steps, start, end));
}

// The most frequent first, each with its share of all cases.
std::string shares_of(std::string_view title, const Counts& counts, const Summary& summary) {
  if (counts.empty()) {
    return "";
  }
  std::vector<std::pair<std::string, uint64_t>> rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, std::greater(), &std::pair<std::string, uint64_t>::second);
  std::string text = formatted(
      R"(<section><h3>{} <small>{}</small></h3><div class="shares"><table>)", title, rows.size());
  for (const auto& [name, count] : rows) {
    text += formatted(
        R"(<tr><th>{0}</th><td><div class="bar"><i style="width:{1}"></i></div></td><td>{1}</td><td>{2}</td></tr>)",
        markup_text(name), percentage(count, summary.cases), grouped(count));
  }
  return text + "</table></div></section>";
}

std::string coverage_of(const Summary& summary) {
  std::string text = formatted(
      R"(<h2>What was exercised</h2><div class="columns">{}{}{}{}{}</div><h2>What was not</h2><dl>)",
      shares_of("Features", summary.features, summary),
      shares_of("Operators", summary.operators, summary),
      shares_of("Dtypes", summary.dtypes, summary),
      shares_of("Checked by", summary.checked_by, summary),
      shares_of("Refused by the compiler", summary.refusals, summary));
  for (const auto& [kind, names] : summary.unexercised) {
    text += formatted("<dt>{} in no case</dt><dd>{}</dd>", markup_text(kind),
                      names.empty() ? "none" : markup_text(join(names, ", ")));
  }
  return text + formatted(
                    "<dt>cases without a verdict</dt><dd>{} inconclusive; {} on which eager itself "
                    "crashed or hung; {} that failed once, and not in a fresh process</dd></dl>\n",
                    grouped(summary.inconclusive), grouped(summary.reference_crashes),
                    grouped(summary.unconfirmed));
}

std::string reach_of(const fs::path& folder) {
  return join(read_coverages(folder), "",
              [](const auto& entry) { return coverage_html(entry.first, entry.second); });
}

std::string declined_of(const Summary& summary) {
  std::string rows;
  for (const auto& [op, reasons] : summary.declined) {
    for (const auto& [dtype, reason] : reasons) {
      rows += formatted("<tr><td>{}</td><td>{}</td><td>{}</td></tr>", markup_text(op),
                        markup_text(dtype), markup_text(reason));
    }
  }
  return rows.empty() ? ""
                      : formatted(R"(<h2>What the target declines</h2><table class="parts"><tr>)"
                                  "<th>Operator</th><th>Dtype</th><th>Reason</th></tr>{}</table>\n",
                                  rows);
}

std::string parts_of(const Summary& summary) {
  const auto row = [](const Share& part) {
    return formatted("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>",
                     markup_text(part.name), grouped(part.cases), part.findings,
                     part.finished ? "yes" : "no");
  };
  return summary.parts.empty()
             ? ""
             : formatted(R"(<h2>Parts</h2><table class="parts"><tr><th>Campaign</th><th>Cases</th>)"
                         "<th>Findings</th><th>Finished</th></tr>{}</table>\n",
                         join(summary.parts, "", row));
}

}  // namespace

// The page's policy lets it load nothing, whatever a title or a message might smuggle in.
std::string html_report(const Summary& summary, const fs::path& folder) {
  return formatted(
      R"html(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}: {}</title>
<style>{}</style><noscript><style>.finding .detail {{ display: table-row; }}</style></noscript>
</head><body>
<svg class="definitions"><marker id="arrowhead" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L6 3L0 6z"/></marker></svg>
{}<main>{}{}{}{}{}{}</main>
<script>{}</script>
</body></html>
)html",
      markup_text(title_of(summary)), headline_of(summary), asset("page.css"),
      header_of(summary, folder), findings_of(summary, folder), plots_of(summary),
      coverage_of(summary), reach_of(folder), declined_of(summary), parts_of(summary),
      asset("page.js"));
}

}  // namespace skew
