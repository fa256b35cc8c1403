#include "targets/script/shrink.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "base/algorithm.h"
#include "targets/script/source.h"

namespace skew {
namespace {

using Lines = std::vector<std::string>;

Lines sorted_lines(std::string_view source) {
  Lines lines =
      mapped(split(source, '\n'), [](std::string_view line) { return std::string(trimmed(line)); });
  std::ranges::sort(lines);
  return lines;
}

// The lines that an edit takes out or puts in. They tell it again after other lines have changed.
Lines lines_changed(std::string_view before, std::string_view after) {
  Lines changed;
  std::ranges::set_symmetric_difference(sorted_lines(before), sorted_lines(after),
                                        std::back_inserter(changed));
  return changed;
}

class SourceSearch {
 public:
  SourceSearch(Worker& worker, std::string source, const Shrinking& shrinking)
      : worker_(worker), best_(std::move(source)), shrinking_(shrinking) {}

  std::string run() {
    for (std::string before; before != best_;) {
      before = best_;
      for (size_t step = 0; !shrinking_.should_stop() && take(step); ++step) {
      }
    }
    return best_;
  }

 private:
  // Returns whether there is such a step.
  bool take(size_t step) {
    size_t& losses = losses_[step];
    for (size_t start = 0; losses < shrinking_.patience && !shrinking_.should_stop();) {
      const SourceEdit edit = edit_of(worker_, best_, step, start);
      if (!edit.source) {
        return edit.has_step;
      }
      start = edit.index + 1;
      Lines changed = lines_changed(best_, *edit.source);
      if (lost_.contains(changed) || !tried_.insert(*edit.source).second) {
        continue;
      }
      const Tried result = shrinking_.try_out(*edit.source);
      if (result == Tried::lost) {
        lost_.insert(std::move(changed));
        ++losses;
      } else if (result == Tried::fails) {
        best_ = *edit.source;
        shrinking_.on_progress(best_);
        // The next edit has moved up to this one's place.
        start = edit.index;
        losses = 0;
      }
    }
    return true;
  }

  Worker& worker_;
  std::string best_;
  const Shrinking& shrinking_;
  std::set<std::string> tried_;
  std::set<Lines> lost_;
  std::map<size_t, size_t> losses_;  // By step.
};

}  // namespace

std::string shrink_source(Worker& worker, std::string source, const Shrinking& shrinking) {
  return SourceSearch(worker, std::move(source), shrinking).run();
}

}  // namespace skew
