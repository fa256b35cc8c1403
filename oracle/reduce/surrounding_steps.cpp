// The steps that take away what is around the graph: homes, steps between calls, modes, training.
#include "graph/case/language.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

// For all calls at once, and then for each alone.
template <typename Edit>
void edit_calls(Search& search, const Edit& edit) {
  search.attempt([&](Case& test) { std::ranges::for_each(test.calls, edit); });
  for (size_t i = 0; i < search.best().calls.size(); ++i) {
    search.attempt([&](Case& test) { edit(test.calls[i]); });
  }
}

}  // namespace

void drop_all_surroundings(Search& search) {
  if (!surroundings_of(search.best()).empty()) {
    search.attempt([](Case& test) { test = without_surroundings(std::move(test)); });
  }
}

void drop_surroundings(Search& search) {
  if (surroundings_of(search.best()).empty()) {
    return;
  }
  for (const auto& entry : std::map(search.best().homes)) {
    const auto move_to = [&](Home home) {
      return search.attempt([&](Case& test) { test.homes[entry.first] = home; });
    };
    if (!search.attempt([&](Case& test) { test.homes.erase(entry.first); }) &&
        !move_to(Home::global)) {
      move_to(Home::attribute);
    }
  }
  for (size_t i = 0; i < search.best().inputs.size(); ++i) {
    search.attempt([&](Case& test) { test.inputs[i].kept = false; });
  }
  edit_calls(search, [](Call& call) { call.exported = false; });
  edit_calls(search, [](Call& call) { call.again = false; });
  edit_calls(search, [](Call& call) { call.after = Interlude::none; });
  edit_calls(search, [](Call& call) { call.after = std::min(call.after, Interlude::reset); });
  edit_calls(search, [](Call& call) { call.modes.autocast = DType::float32; });
  edit_calls(search, [](Call& call) { call.modes.default_dtype = DType::float32; });
  edit_calls(search, [](Call& call) { call.training = {}; });
  edit_calls(search, [](Call& call) { call.training.accumulate = 1; });
  edit_calls(search, [](Call& call) { call.training.rounds = 1; });
  edit_calls(search, [](Call& call) { call.training.rounds -= call.training.rounds > 1 ? 1 : 0; });
  edit_calls(search, [](Call& call) {
    call.training.optimizer = std::min(call.training.optimizer, Optimizer::sgd);
  });
}

}  // namespace skew
