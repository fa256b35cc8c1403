// Branches, loops and exceptions, made of the nodes that a case already has.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/algorithm.h"
#include "generator/programs/edits.h"
#include "graph/run/arguments.h"

namespace skew {
namespace {

using Words = std::vector<std::string>;

bool are_tensors(const Draft& draft, const Words& names) {
  return std::ranges::none_of(names,
                              [&](const auto& name) { return draft.tensors_named(name).empty(); });
}

// A bool tensor that compares `value`'s sum with a number between those that `like` has in the
// calls, or else near them.
Expr compare_sum(Draft& draft, Lines& add, const Expr& value, const std::string& like) {
  Choices& choices = draft.choices();
  const std::vector<double> sums = mapped(draft.tensors_named(like), [](const Tensor& tensor) {
    const std::vector<double> numbers = reals_of(tensor);
    return std::reduce(numbers.begin(), numbers.end());
  });
  const auto [least, most] = std::ranges::minmax(sums);
  const double aside = most - least > 1 ? 0 : choices.pick({-1.0, 1.0, 4.0});
  const double bound = (std::floor(2 * (least + most)) / 4) + aside + 0.125;
  const Expr sum = add("sum", {value});
  return add(choices.pick({"gt.Scalar", "lt.Scalar"}), {sum, std::isfinite(bound) ? bound : 0.125});
}

// The size of a tensor that is defined by then, with its least value. None if there is none.
std::pair<Expr, int64_t> draw_size(Draft& draft, size_t place) {
  const std::string name = draft.draw_tensor(
      place, [&](const std::string& one) { return draft.tensors_named(one)[0].rank() > 0; });
  if (name.empty()) {
    return {};
  }
  const std::vector<Tensor> tensors = draft.tensors_named(name);
  const size_t dim = draft.choices().below(tensors[0].rank());
  return {Expr(Form::size, {Expr::named(name), static_cast<int64_t>(dim)}),
          std::ranges::min(mapped(tensors, [&](const Tensor& one) { return one.size()[dim]; }))};
}

// On data, on a size or on a flag.
Expr draw_condition(Draft& draft, Lines& add, size_t place, int percent_on_data) {
  Choices& choices = draft.choices();
  if (const std::string name = draft.draw_tensor(place);
      !name.empty() && choices.percent(percent_on_data)) {
    const Expr truth = compare_sum(draft, add, Expr::named(name), name);
    return choices.percent(15) ? add("item", {truth}) : truth;
  }
  if (const auto [size, least] = draw_size(draft, place); !size.is_none() && choices.percent(65)) {
    return choices.percent(30)
               ? Expr(Form::equal, {Expr(Form::modulo, {size, 2}), 0})
               : Expr(choices.pick({Form::greater, Form::less_equal}), {size, least});
  }
  const bool first = choices.percent(50);
  return draft.changing(first, !first);
}

Expr draw_count(Draft& draft, Lines& add, size_t place, bool may_read_data) {
  Choices& choices = draft.choices();
  if (const std::string name = draft.draw_tensor(place);
      !name.empty() && may_read_data && choices.percent(15)) {
    return add("item", {add("sum", {compare_sum(draft, add, Expr::named(name), name)})}) + 1;
  }
  if (const auto [size, least] = draw_size(draft, place); !size.is_none() && choices.percent(30)) {
    return {Form::minimum, {size, 3}};
  }
  const int64_t first = choices.pick({2, 3, 1, 2, 0});
  return choices.percent(50) ? draft.changing(first, (first + choices.between(1, 3)) % 4) : first;
}

// A tensor from outside for a higher-order operator's region to write to, which PyTorch allows only
// without grad. None, mostly.
Expr draw_captured(Draft& draft, Lines& add, size_t place) {
  Case& test = draft.test();
  const std::string name = draft.draw_floating(place);
  if (name.empty() || std::ranges::any_of(test.calls, &Call::backward) ||
      !draft.choices().percent(30)) {
    return {};
  }
  for (Call& call : test.calls) {
    call.grad = false;
  }
  const bool is_input = contains(mapped(test.inputs, &Input::name), name);
  return is_input && draft.choices().percent(50) ? Expr::named(name) : add.own(Expr::named(name));
}

void write_to(Lines& add, const Expr& captured) {
  if (!captured.is_none()) {
    add.add("add_.Tensor", {captured, 1}, 0);
  }
}

void return_too(Draft& draft, const Expr& captured) {
  if (!captured.is_none()) {
    draft.test().graph.outputs.push_back(captured.name());
  }
}

// What a second region gives in the span's place: other values of the same kind.
Exprs alternative_to(Draft& draft, Lines& add, const Span& span, const Words& given) {
  const Words likes = mapped(given, [&](const std::string& name) {
    return draft.draw_tensor(span.begin,
                             [&](const auto& one) { return draft.are_alike(one, name); });
  });
  Exprs values = contains(likes, "") || draft.choices().percent(40) ? add.copy(span, given)
                                                                    : mapped(likes, Expr::named);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = add.varied(values[i], given[i]);
  }
  return values;
}

bool choose_between(Draft& draft, Lines add, const Span& span, std::string_view construct,
                    const Expr& condition) {
  const Words given = draft.given_by(span);
  const bool is_cond = construct == "cond";
  if (!are_tensors(draft, given) || (is_cond && given.empty())) {
    return false;
  }
  const bool copies = is_cond && draft.choices().percent(50);
  const auto finished = [&](const Exprs& values) {
    return Expr::list(mapped(values, [&](const Expr& one) { return copies ? add.own(one) : one; }));
  };
  const Expr captured = is_cond ? draw_captured(draft, add, span.begin) : Expr();
  add.add(construct, {condition}, 0);
  write_to(add, captured);
  add.add("otherwise", {finished(add.copy(span, given))}, 0);
  add.add_as("end", {finished(alternative_to(draft, add, span, given))}, given);
  draft.replace(span, add.nodes());
  return_too(draft, captured);
  return true;
}

bool choose(Draft& draft, std::string_view construct, int percent_on_data) {
  const Span span = draft.draw_span();
  Lines add(draft);
  const Expr condition = draw_condition(draft, add, span.begin, percent_on_data);
  return choose_between(draft, add, span, construct, condition);
}

// The exception comes between the span's nodes, so what those before it wrote must stay.
bool try_and_handle(Draft& draft) {
  const Span span = draft.draw_span();
  const Words given = draft.given_by(span);
  if (!are_tensors(draft, given)) {
    return false;
  }
  Lines add(draft);
  const Expr condition = draw_condition(draft, add, span.begin, 25);
  const bool is_deep = draft.choices().percent(40);
  const auto raise = [&] {
    if (is_deep) {
      add.add(draft.choices().pick({"function", "no_grad"}), {}, 0);
    }
    add.add("raise_if", {condition}, 0);
    if (is_deep) {
      add.add("end", {Expr::list(Exprs())}, 0);
    }
  };
  add.add("attempt", {}, 0);
  const bool is_early = draft.choices().percent(30);
  if (is_early) {
    raise();
  }
  const Exprs values = add.copy(span, given);
  if (!is_early) {
    raise();
  }
  add.add("otherwise", {Expr::list(values)}, 0);
  add.add_as("end", {Expr::list(alternative_to(draft, add, span, given))}, given);
  draft.replace(span, add.nodes());
  return true;
}

// The span again, on what it gave wherever that fits, and else added to that.
Exprs next_turn(Draft& draft, Lines& add, const Span& span, const Words& given,
                const Exprs& parameters) {
  std::map<std::string, Expr> renamed;
  std::vector<bool> feeds_back;
  const Words taken = draft.taken_by(span);
  for (size_t i = 0; i < given.size(); ++i) {
    const auto like = std::ranges::find_if(taken, [&](const std::string& name) {
      return !renamed.contains(name) && draft.are_alike(name, given[i]);
    });
    feeds_back.push_back(like != taken.end() && draft.choices().percent(75));
    if (feeds_back.back()) {
      renamed[*like] = parameters[1 + i];
    }
  }
  Exprs next = add.copy(span, given, renamed);
  for (size_t i = 0; i < given.size(); ++i) {
    next[i] = feeds_back[i] ? next[i] : add("add.Tensor", {parameters[1 + i], next[i]});
    if (is_floating(draft.tensors_named(given[i])[0].dtype()) && draft.choices().percent(30)) {
      next[i] = add("add.Tensor", {next[i], parameters[0]});
    }
  }
  if (given.size() > 1 && draft.are_alike(given[0], given[1]) && draft.choices().percent(50)) {
    std::swap(next[0], next[1]);
  }
  return next;
}

bool repeat(Draft& draft, Lines add, const Span& span, bool is_python, const Expr& count) {
  const Words given = draft.given_by(span);
  if (given.empty() || !are_tensors(draft, given)) {
    return false;
  }
  const bool copies = !is_python && draft.choices().percent(50);
  const auto finished = [&](const Exprs& values) {
    return Expr::list(mapped(values, [&](const Expr& one) { return copies ? add.own(one) : one; }));
  };
  const Expr captured = is_python ? Expr() : draw_captured(draft, add, span.end);
  const Exprs parameters = add.add(is_python ? "loop" : "while_loop",
                                   {count, finished(mapped(given, Expr::named))}, 1 + given.size());
  if (!is_python) {
    add.add("do",
            {draft.choices().percent(60) && !is_complex(draft.tensors_named(given[0])[0].dtype())
                 ? compare_sum(draft, add, parameters[1], given[0])
                 : add("lt.Scalar", {parameters[0], 2})},
            0);
  }
  write_to(add, captured);
  const Exprs results =
      add.add("end", {finished(next_turn(draft, add, span, given, parameters))}, given.size());
  draft.feed(span.end, add.nodes(), given, results);
  return_too(draft, captured);
  return true;
}

bool repeat(Draft& draft, bool is_python) {
  const Span span = draft.draw_span();
  Lines add(draft);
  const Expr count = draw_count(draft, add, span.begin, is_python);
  return repeat(draft, add, span, is_python, count);
}

// A recurrence over a tensor's rows, whose results take the tensor's place.
bool scan_rows(Draft& draft) {
  constexpr int64_t most_rows = 9;
  Choices& choices = draft.choices();
  const size_t place = draft.draw_place();
  const std::string name = draft.draw_tensor(place, [&](const std::string& one) {
    return std::ranges::all_of(draft.tensors_named(one), [](const Tensor& tensor) {
      return tensor.rank() > 0 && tensor.size()[0] <= most_rows && tensor.dtype() != DType::boolean;
    });
  });
  if (name.empty()) {
    return false;
  }
  Lines add(draft);
  const Expr rows = Expr::named(name);
  const Expr captured = draw_captured(draft, add, place);
  const Expr first = add.own(add("select.int", {rows, 0, choices.pick({0, -1})}));
  const Exprs parameters =
      add.add("scan", {Expr::list({first}), Expr::list({rows}), choices.percent(40)}, 2);
  write_to(add, captured);
  Expr state = add(choices.pick({"add.Tensor", "sub.Tensor", "mul.Tensor", "maximum"}), parameters);
  state = choices.percent(50) ? add.varied(state, name) : state;
  if (const std::string weight = draft.draw_floating(place);
      !weight.empty() && weight != name && choices.percent(50)) {
    state = add("mul.Tensor", {state, add("mean", {Expr::named(weight)})});
  }
  const Expr row = add.varied(choices.percent(30) ? parameters[0] : state, name);
  const Exprs results = add.add("end", {Expr::list({add.own(state), row})}, 2);
  draft.feed(place, add.nodes(), {name}, {results[1], results[0]});
  return_too(draft, captured);
  return true;
}

// A view is taken before a graph break, and it or its base is written after.
bool break_between_aliases(Draft& draft) {
  Choices& choices = draft.choices();
  const size_t place = draft.draw_place();
  const std::string name = draft.draw_tensor(place, [&](const std::string& one) {
    const Tensor tensor = draft.tensors_named(one)[0];
    return tensor.rank() > 0 && tensor.dtype() != DType::boolean;
  });
  if (name.empty()) {
    return false;
  }
  Lines add(draft);
  const Expr base = choices.percent(50) ? add.varied(Expr::named(name), name) : Expr::named(name);
  const Expr view = choices.percent(50) ? add("select.int", {base, choices.pick({0, -1}), -1})
                                        : add("transpose.int", {base, 0, -1});
  add.add("boundary", {}, 0);
  add.add("add_.Tensor", {choices.percent(60) ? view : base, 1}, 0);
  draft.feed(place, add.nodes(), {name}, {base, add.varied(view, name)});
  return true;
}

bool add_one_construct(Draft& draft, Language language) {
  switch (draft.choices().below(language == Language::python ? 12 : 9)) {
    case 0:
    case 1:
    case 2:
      return choose(draft, "cond", 70);
    case 3:
    case 4:
      return repeat(draft, false);
    case 5:
      return scan_rows(draft);
    case 6:
      return choose(draft, "branch", 35);
    case 7:
      return repeat(draft, true);
    case 8:
      return break_between_aliases(draft);
    case 9:
      return enclose(draft, draft.draw_span(), "function");
    default:
      return try_and_handle(draft);
  }
}

}  // namespace

bool enclose(Draft& draft, const Span& span, std::string_view construct, Exprs arguments) {
  const Words given = draft.given_by(span);
  Lines add(draft);
  add.add(construct, std::move(arguments), 0);
  add.add_as("end", {Expr::list(add.copy(span, given))}, given);
  draft.replace(span, add.nodes());
  return span.begin < span.end && are_tensors(draft, given);
}

bool branch_on(Draft& draft, const Expr& flag) {
  const Span span = draft.draw_span();
  return !draft.given_by(span).empty() && choose_between(draft, Lines(draft), span, "branch", flag);
}

bool loop_over(Draft& draft, const Expr& count) {
  return repeat(draft, Lines(draft), draft.draw_span(), true, count);
}

void add_control(Draft& draft, Language language) {
  for (int count = draft.choices().pick({1, 1, 1, 2, 2, 3}); count > 0; --count) {
    draft.attempt([&] { return add_one_construct(draft, language); }, 4);
  }
}

}  // namespace skew
