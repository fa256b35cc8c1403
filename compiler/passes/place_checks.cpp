#include <algorithm>
#include <map>

#include "base/algorithm.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// A piece, and how many of its other steps come first.
using Place = std::pair<size_t, size_t>;

void insert_checks(Program& program, std::multimap<Place, Step> checks) {
  auto check = checks.begin();
  for (size_t index = 0; index < program.pieces.size(); ++index) {
    std::vector<Step>& steps = program.pieces[index].steps;
    std::vector<Step> others = std::exchange(steps, {});
    for (size_t i = 0; i <= others.size(); ++i) {
      for (; check != checks.end() && check->first == Place(index, i); ++check) {
        steps.push_back(std::move(check->second));
      }
      if (i < others.size()) {
        steps.push_back(std::move(others[i]));
      }
    }
  }
}

}  // namespace

// A check was simplified with what the side exits before it had established, so it passes none.
void place_checks(Program& program, const Settings& settings) {
  std::multimap<Place, Step> checks;
  std::map<Symbol, Place> bound;
  Place earliest;
  for (size_t index = 0; index < program.pieces.size(); ++index) {
    std::vector<Step>& steps = program.pieces[index].steps;
    for (Step& step : std::exchange(steps, {})) {
      const auto* assertion = std::get_if<Assertion>(&step.action);
      if (assertion == nullptr) {
        const Place after(index, steps.size() + 1);
        earliest = may_exit(step) ? after : earliest;
        if (const std::optional<Symbol> symbol = symbol_bound_by(step)) {
          bound[*symbol] = after;
        }
        steps.push_back(std::move(step));
        continue;
      }
      std::vector<Symbol> symbols = symbols_in(assertion->condition.size);
      std::erase_if(symbols, [&](Symbol symbol) { return !bound.contains(symbol); });
      for (const Symbol symbol : symbols) {
        earliest = std::max(earliest, bound[symbol]);
      }
      std::erase_if(symbols, [&](Symbol symbol) { return bound[symbol].first == earliest.first; });
      append(program.pieces[earliest.first].symbols, symbols);
      const bool stays = settings.faults[Fault::check_in_wrong_piece];
      checks.emplace(stays ? Place(index, steps.size()) : earliest, std::move(step));
    }
  }
  insert_checks(program, std::move(checks));
}

}  // namespace skew::compiler
