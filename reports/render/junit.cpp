#include "reports/render/junit.h"

#include <algorithm>

#include "base/names.h"
#include "reports/render/markup.h"

namespace skew {

std::string to_junit(const std::string& suite, const std::vector<JunitCase>& cases) {
  using Result = JunitCase::Result;
  constexpr auto elements = names_of<Result>("result", "", "failure", "error", "skipped");
  const auto count = [&](Result result) {
    return std::ranges::count(cases, result, &JunitCase::result);
  };
  std::string text = formatted(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      markup_text(suite), cases.size(), count(Result::failure), count(Result::error),
      count(Result::skipped));
  for (const JunitCase& test : cases) {
    text += formatted("  <testcase classname=\"skew\" name=\"{}\" time=\"{:.3f}\">",
                      markup_text(test.name), test.seconds);
    if (test.result != Result::passed) {
      text += formatted("<{0} message=\"{1}\">{2}</{0}>", elements[test.result],
                        markup_text(test.message), markup_text(test.detail));
    }
    if (!test.output.empty()) {
      text += formatted("<system-out>{}</system-out>", markup_text(test.output));
    }
    text += "</testcase>\n";
  }
  return text + "</testsuite>\n</testsuites>\n";
}

}  // namespace skew
