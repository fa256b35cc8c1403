#include "graph/run/unroll.h"

#include "base/algorithm.h"
#include "graph/case/language.h"
#include "graph/case/regions.h"
#include "graph/ops/own_operators.h"
#include "graph/run/arguments.h"
#include "graph/run/flex_attention.h"
#include "graph/run/hazards.h"
#include "graph/run/inputs.h"
#include "graph/run/region_rules.h"
#include "graph/torch/settings.h"
#include "graph/value/limit_error.h"

namespace skew {
namespace {

// From `raise_if` to the nearest `attempt`.
struct Raised : std::exception {};

class Unroller {
 public:
  // A `careful` one also checks the rules of regions, and for that runs those that are not taken.
  Unroller(const Case& test, const Call& call, Scope inputs, bool careful)
      : test_(test),
        call_(call),
        nodes_(test.graph.nodes),
        careful_(careful),
        tape_(std::move(inputs), defined_names(test), careful) {
    tape_.modes() = call.modes;
  }

  Tape& tape() { return tape_; }

  Exprs run() {
    for (const auto& [name, home] : test_.homes) {
      stored_[name] = Expr::named(name);
      if (home == Home::literal) {
        tape_.bind(name, tape_.add("clone", {tape_.add("detach", {Expr::named(name)})},
                                   {{"memory_format", Keyword::contiguous_format}}));
      }
    }
    run_nodes(0, nodes_.size());
    Exprs outputs = tape_.recorded(Expr::list(mapped(test_.graph.outputs, Expr::named))).operands;
    for (const std::string& variable : assigned_variables(test_.graph)) {
      outputs.push_back(stored_.at(variable));
    }
    if (careful_) {
      check_surroundings(test_, call_, tape_, outputs);
    }
    return outputs;
  }

 private:
  Expr argument(size_t node, size_t position) const {
    return tape_.recorded(nodes_[node].arguments[position]);
  }
  Exprs list(size_t node, size_t position) const { return argument(node, position).operands; }
  Values values_of(const Exprs& recorded) const {
    return mapped(recorded, [&](const Expr& one) { return tape_.value_of(one); });
  }

  void bind_results_of(size_t node, const Exprs& values) {
    for (size_t i = 0; i < nodes_[node].results.size(); ++i) {
      tape_.bind(nodes_[node].results[i], values[i]);
    }
  }

  bool decide(Expr condition) {
    if (tape_.value_of(condition).is<Tensor>()) {
      condition = tape_.add("item", {condition});
    }
    const bool holds = tape_.value_of(condition).to_bool();
    tape_.add("check", {Expr(holds ? Form::not_equal : Form::equal, {condition, 0})});
    return holds;
  }

  int64_t count_of(const Expr& count) {
    const int64_t number = tape_.value_of(count).to_integer();
    tape_.add("check", {Expr(Form::equal, {count, number})});
    return number;
  }

  // `value`, with a gradient by `operand` alone, which is the result's times `slope`.
  Expr with_slope(const Expr& value, const Expr& operand, const Expr& slope) {
    if (is_integral(tape_.value_of(operand).as<Tensor>().dtype())) {
      return tape_.add("clone", {value});
    }
    if (careful_ &&
        (holds_non_finite(tape_.value_of(operand)) || holds_non_finite(tape_.value_of(slope)))) {
      throw UndefinedBehaviour("a hook or a custom gradient where a value is not finite");
    }
    const Expr nothing = tape_.add("sub.Tensor", {operand, tape_.add("detach", {operand})});
    return tape_.add("add_.Tensor", {tape_.add("clone", {tape_.add("detach", {value})}),
                                     tape_.add("mul.Tensor", {nothing, slope})});
  }

  void run_nodes(size_t begin, size_t end) {
    for (size_t at = begin; at < end; at = position_after(nodes_, at)) {
      switch (nodes_[at].op->kind) {
        case OperatorKind::begin:
          run_construct(bracket_at(nodes_, at));
          break;
        case OperatorKind::raise:
          raise_if(argument(at, 0));
          break;
        case OperatorKind::assign: {
          const Expr value = tape_.add("let", {argument(at, 1)});
          if (careful_) {
            check_assigned(test_, tape_, value);
          }
          stored_[nodes_[at].arguments[0].name()] = value;
          bind_results_of(at, {value});
          break;
        }
        case OperatorKind::hook:
          bind_results_of(at, {with_slope(argument(at, 0), argument(at, 0), argument(at, 1))});
          break;
        default:
          tape_.run(nodes_[at]);
      }
    }
  }

  void raise_if(const Expr& condition) {
    if (decide(condition)) {
      if (attempts_ > 0) {
        throw Raised();
      }
      tape_.add("check", {false});
    }
  }

  // Runs the region after line `after`, and returns what the line that closes it gives.
  Exprs run_region(const Bracket& bracket, size_t after) {
    const size_t closing = after == bracket.begin ? bracket.middle : bracket.end;
    const size_t mark = tape_.mark();
    run_nodes(after + 1, closing);
    Exprs results = list(closing, 0);
    if (careful_) {
      check_region(nodes_[bracket.begin].op->construct, tape_, mark, results,
                   call_.grad && !tape_.modes().no_grad);
    }
    return results;
  }

  void run_construct(const Bracket& bracket) {
    const Construct construct = nodes_[bracket.begin].op->construct;
    if (careful_) {
      check_contents(construct, nodes_.subspan(bracket.begin + 1, bracket.end - bracket.begin - 1));
    }
    const Modes outer = tape_.modes();
    const Exprs results = results_of(construct, bracket);
    tape_.modes() = outer;
    bind_results_of(bracket.end, results);
  }

  Exprs results_of(Construct construct, const Bracket& bracket) {
    switch (construct) {
      case Construct::cond:
      case Construct::branch:
        return choose(bracket, careful_ && construct == Construct::cond);
      case Construct::while_loop:
        return repeat_while(bracket);
      case Construct::scan:
        return scan(bracket);
      case Construct::loop:
        return loop(bracket);
      case Construct::attempt:
        return attempt(bracket);
      case Construct::custom_gradient:
        return custom_gradient(bracket);
      case Construct::forward_mode:
        return forward_mode(bracket);
      case Construct::flex_attention:
        return flex_attention(bracket);
      case Construct::no_grad:
        tape_.modes().no_grad = true;
        break;
      case Construct::autocast:
        tape_.modes().autocast = argument(bracket.begin, 0).value.as<DType>();
        break;
      default:
        break;
    }
    return run_region(bracket, bracket.begin);
  }

  Exprs choose(const Bracket& bracket, bool checks_both) {
    const Expr condition = argument(bracket.begin, 0);
    const bool holds = decide(condition);
    Values other;
    if (checks_both) {
      check_condition(tape_.value_of(condition));
      tape_.aside(
          [&] { other = values_of(run_region(bracket, holds ? bracket.middle : bracket.begin)); });
    }
    Exprs results = run_region(bracket, holds ? bracket.begin : bracket.middle);
    if (checks_both) {
      check_alike(values_of(results), other, false);
    }
    return results;
  }

  Exprs loop(const Bracket& bracket) {
    Exprs carried = list(bracket.begin, 1);
    const int64_t count = count_of(argument(bracket.begin, 0));
    for (int64_t turn = 0; turn < count; ++turn) {
      insert_at(carried, 0, turn);
      bind_results_of(bracket.begin, carried);
      carried = run_region(bracket, bracket.begin);
    }
    return carried;
  }

  // The region's first results are what it carries on.
  Exprs take_turn(const Bracket& bracket, size_t after, const Exprs& carried,
                  bool is_taken = true) {
    const size_t mark = tape_.mark();
    Exprs results = run_region(bracket, after);
    if (careful_) {
      Values next = values_of(results);
      next.resize(carried.size());
      check_alike(values_of(carried), next, is_taken);
      check_unwritten(bracket.begin, mark);
    }
    return results;
  }

  void check_unwritten(size_t begin, size_t mark) const {
    const Exprs parameters = mapped(nodes_[begin].results, Expr::named);
    const auto written = mapped(tape_.taken_since(mark, true), &Tensor::storage_id);
    for (const Tensor& tensor :
         tensors_in({tape_.value_of(tape_.recorded(Expr::list(parameters)))})) {
      if (contains(written, tensor.storage_id())) {
        throw UndefinedBehaviour("a write to what a higher-order operator carries or scans");
      }
    }
  }

  Exprs repeat_while(const Bracket& bracket) {
    Exprs carried = list(bracket.begin, 1);
    const int64_t most = count_of(argument(bracket.begin, 0));
    for (int64_t turn = 0;; ++turn) {
      Exprs parameters = carried;
      insert_at(parameters, 0, tape_.add("scalar_tensor", {turn}, {{"dtype", DType::int64}}));
      bind_results_of(bracket.begin, parameters);
      const size_t mark = tape_.mark();
      run_nodes(bracket.begin + 1, bracket.middle);
      const Expr condition = argument(bracket.middle, 0);
      if (careful_) {
        check_condition(tape_.value_of(condition));
        check_region(Construct::while_loop, tape_, mark, {}, true);
      }
      if (turn < most && decide(condition)) {
        carried = take_turn(bracket, bracket.middle, carried);
      } else if (turn > 0) {
        return carried;
      } else {
        if (careful_) {
          tape_.aside([&] { take_turn(bracket, bracket.middle, carried, false); });
        }
        return mapped(carried, [&](const Expr& first) { return tape_.add("clone", {first}); });
      }
    }
  }

  Exprs scan(const Bracket& bracket) {
    Exprs carried = list(bracket.begin, 0);
    const Exprs sequences = list(bracket.begin, 1);
    const bool reverse = decide(argument(bracket.begin, 2));
    const int64_t length = count_of(Expr(Form::size, {sequences.front(), 0}));
    const auto is_as_long = [&](const Expr& one) {
      return count_of(Expr(Form::size, {one, 0})) == length;
    };
    if (length == 0 || length > most_steps_of_a_call ||
        !std::ranges::all_of(sequences, is_as_long)) {
      throw LimitError("a scan's sequences are empty, too long, or differ in length");
    }
    std::vector<Exprs> rows(nodes_[bracket.end].results.size() - carried.size(), Exprs(length));
    for (int64_t turn = 0; turn < length; ++turn) {
      const int64_t row = reverse ? length - 1 - turn : turn;
      Exprs parameters = carried;
      for (const Expr& sequence : sequences) {
        parameters.push_back(tape_.add("select.int", {sequence, 0, row}));
      }
      bind_results_of(bracket.begin, parameters);
      Exprs results = take_turn(bracket, bracket.begin, carried);
      for (size_t i = 0; i < rows.size(); ++i) {
        rows[i][row] = results[carried.size() + i];
      }
      results.resize(carried.size());
      carried = std::move(results);
    }
    for (const Exprs& parts : rows) {
      carried.push_back(tape_.add("stack", {Expr::list(parts)}));
    }
    return carried;
  }

  Exprs attempt(const Bracket& bracket) {
    const Modes modes = tape_.modes();
    const size_t outer = attempts_++;
    try {
      Exprs results = run_region(bracket, bracket.begin);
      attempts_ = outer;
      return results;
    } catch (const Raised&) {
      attempts_ = outer;
      tape_.modes() = modes;
      return run_region(bracket, bracket.middle);
    }
  }

  Exprs custom_gradient(const Bracket& bracket) {
    const Expr operand = list(bracket.begin, 0).front();
    bind_results_of(bracket.begin, {operand});
    const bool had_no_grad = std::exchange(tape_.modes().no_grad, true);
    const Exprs given = run_region(bracket, bracket.begin);
    tape_.modes().no_grad = had_no_grad;
    const Tensor like = tape_.value_of(operand).as<Tensor>();
    for (const Tensor& tensor : tensors_in(values_of(given))) {
      if (!is_floating(like.dtype()) || tensor.dtype() != like.dtype() ||
          !std::ranges::equal(tensor.size(), like.size())) {
        throw LimitError("a custom gradient's value or slope is unlike its floating operand");
      }
    }
    return {with_slope(given[0], operand, given[1])};
  }

  Exprs forward_mode(const Bracket& bracket) {
    Exprs duals = list(bracket.begin, 0);
    const Exprs tangents = list(bracket.begin, 1);
    for (size_t i = 0; i < duals.size(); ++i) {
      duals[i] = tape_.add(make_dual_operator(), {duals[i], tangents[i]}).front();
    }
    bind_results_of(bracket.begin, duals);
    Exprs results = run_region(bracket, bracket.begin);
    for (size_t i = 0, count = results.size(); i < count; ++i) {
      const Exprs parts = tape_.add(split_dual_operator(), {results[i]});
      results[i] = parts[0];
      results.push_back(parts[1]);
    }
    return results;
  }

  Exprs flex_attention(const Bracket& bracket) {
    FlexAttention attention(tape_,
                            tape_.recorded(Expr::list(nodes_[bracket.begin].arguments)).operands);
    const auto run_function = [&](size_t after, DType dtype) {
      const size_t mark = tape_.mark();
      bind_results_of(bracket.begin, attention.parameters());
      Exprs results = run_region(bracket, after);
      if (careful_) {
        attention.check_function(mark, results, dtype);
      }
      return results;
    };
    const Expr scores = run_function(bracket.begin, DType::float32).front();
    return {attention.finish(scores, run_function(bracket.middle, DType::boolean))};
  }

  const Case& test_;
  const Call& call_;
  std::span<const Node> nodes_;
  bool careful_;
  Tape tape_;
  std::map<std::string, Expr> stored_;  // What each home holds.
  size_t attempts_ = 0;                 // That are under way.
};

}  // namespace

Values run_call(const Case& test, const Call& call, Scope inputs) {
  Unroller unroller(test, call, std::move(inputs), false);
  return unroller.tape().value_of(Expr::list(unroller.run())).as<Values>();
}

Unrolled unrolled(const Case& test, const Call& call) {
  Unrolled result{test};
  Case& flat = result.test;
  flat.calls = {call};
  flat.graph = {};
  flat = without_surroundings(std::move(flat));
  flat.calls[0].training = call.training;

  const GradMode mode(call.grad);
  Unroller unroller(test, call, make_inputs(test, call), true);
  seed_libtorch(test.seed);
  try {
    flat.graph.outputs = mapped(unroller.run(), &Expr::name);
  } catch (const UndefinedBehaviour& error) {
    result.objection = error.what();
  } catch (const LimitError& error) {
    result.objection = error.what();
  } catch (const ProgramError&) {
    flat.graph.outputs.clear();
  }
  // The last node may be one that traps.
  flat.graph.nodes = result.objection ? std::vector<Node>() : std::move(unroller.tape().nodes());
  return result;
}

}  // namespace skew
