#include "graph/run/hazards.h"

#include <algorithm>
#include <cmath>

#include "base/algorithm.h"
#include "graph/case/evaluate.h"
#include "graph/run/arguments.h"
#include "graph/run/audit.h"
#include "graph/run/eager_bugs.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

using Line = std::vector<double>;

bool holds_integers(const Value& value) {
  return value.is<Tensor>() ? is_integral(value.as<Tensor>().dtype()) : value.is_integral();
}

// The one-dimensional slices of a tensor along `dim`; all of it as one if `dim` is None.
std::vector<Line> lines_of(const Value& value, const Value& dim) {
  const Line numbers = reals_of(value);
  const IntSpan size = value.as<Tensor>().size();
  if (!dim.is_integral() || size.empty() || numbers.empty()) {
    return {numbers};
  }
  const size_t along = floor_modulo(dim.to_integer(), std::ssize(size));
  const size_t length = size[along];
  const size_t inner = element_count(size.subspan(along + 1));
  std::vector<Line> lines(numbers.size() / length);
  for (size_t i = 0; i < numbers.size(); ++i) {
    lines[(i / (inner * length) * inner) + (i % inner)].push_back(numbers[i]);
  }
  return lines;
}

std::vector<Line> planes_of(const Tensor& images) {
  const Line numbers = reals_of(images);
  const int64_t area = element_count(images.size().last(2));
  std::vector<Line> planes;
  for (auto start = numbers.begin(); start != numbers.end(); start += area) {
    planes.emplace_back(start, start + area);
  }
  return planes;
}

bool same(double left, double right) {
  return left == right || (std::isnan(left) && std::isnan(right));
}

// NaN sorts last, as in PyTorch.
Line sorted(Line line) {
  std::ranges::sort(line,
                    [](double a, double b) { return std::isnan(b) ? !std::isnan(a) : a < b; });
  return line;
}

bool has_tie(const Line& line) {
  const Line ordered = sorted(line);
  return std::ranges::adjacent_find(ordered, same) != ordered.end();
}

bool has_tied_extreme(const Line& line, bool maximum) {
  const Line ordered = sorted(line);
  if (ordered.size() < 2) {
    return false;
  }
  const size_t first = maximum || std::isnan(ordered.back()) ? ordered.size() - 2 : 0;
  return same(ordered[first], ordered[first + 1]);
}

bool divides_badly(const Operator& op, const Values& arguments) {
  const bool true_division =
      op.name.starts_with("div") && argument(op, arguments, "rounding_mode").is<None>();
  if (true_division || !holds_integers(arguments[0]) || !holds_integers(arguments[1])) {
    return false;
  }
  const Line dividends = reals_of(arguments[0]);
  const Line divisors = reals_of(arguments[1]);
  const bool lowest = contains(dividends, -0x1p63) || contains(dividends, -0x1p31);
  // A wider number becomes zero when it is converted to a narrow tensor's dtype.
  const auto may_be_zero = [&](double divisor) {
    const auto* dividend = arguments[0].get<Tensor>();
    const int bits =
        dividend != nullptr ? 8 * static_cast<int>(element_bytes(dividend->dtype())) : 64;
    return std::fmod(divisor, std::ldexp(1.0, bits)) == 0;
  };
  return std::ranges::any_of(divisors, may_be_zero) || (lowest && contains(divisors, -1.0));
}

bool overflows_cast(const Values& arguments, DType dtype) {
  if (!is_integral(dtype) || dtype == DType::boolean) {
    return false;
  }
  const IntegerRange range = integer_range(dtype);
  const auto fits = [&](double number) {
    return std::trunc(number) >= static_cast<double>(range.lowest) &&
           number < static_cast<double>(range.highest) + 1;
  };
  return std::ranges::any_of(arguments, [&](const Value& value) {
    return !holds_integers(value) && !std::ranges::all_of(reals_of(value), fits);
  });
}

bool may_write_twice(const Operator& op, const Values& arguments) {
  if (argument(op, arguments, "accumulate") == Value(true) ||
      !argument(op, arguments, "reduce").is<None>()) {
    return false;
  }
  if (op.name == "max_unpool2d") {
    return std::ranges::any_of(planes_of(arguments[1].as<Tensor>()), has_tie);
  }
  const Value dim = op.name.starts_with("scatter") ? argument(op, arguments, "dim") : Value();
  const auto may_repeat = [&](const Tensor& index) {
    // A negative index may name the same place as a positive one.
    const Line numbers = reals_of(index);
    return index.dtype() != DType::boolean &&
           (std::ranges::any_of(lines_of(index, dim), has_tie) ||
            (numbers.size() > 1 && std::ranges::min(numbers) < 0));
  };
  return std::ranges::any_of(
      tensors_in({argument(op, arguments, "index"), argument(op, arguments, "indices")}),
      may_repeat);
}

// A NaN's payload is not promised, and a bool is 0 or 1.
bool shows_open_bits(const Operator& op, const Values& arguments) {
  const Value dtype = argument(op, arguments, "dtype");
  const auto& source = arguments[0].as<Tensor>();
  if (!dtype.is<DType>() || dtype == source.dtype()) {
    return false;
  }
  return dtype == DType::boolean || std::ranges::any_of(numbers_of(source), [](auto number) {
           return std::isnan(number.real()) || std::isnan(number.imag());
         });
}

bool searches_unsorted(const Operator& op, const Values& arguments) {
  const Value sequence =
      argument(op, arguments, op.name == "bucketize" ? "boundaries" : "sorted_sequence");
  const auto is_sorted = [](const Line& line) {
    return std::ranges::none_of(line, [](double x) { return std::isnan(x); }) &&
           std::ranges::is_sorted(line);
  };
  return !argument(op, arguments, "sorter").is<None>() ||
         !std::ranges::all_of(lines_of(sequence, -1), is_sorted);
}

// The indices count the rows of a table, or the pixels of a plane.
bool indexes_outside(const Operator& op, const Values& arguments) {
  const Value rows = argument(op, arguments, "num_weights");
  const Value image = argument(op, arguments, "self");
  const IntSpan size = image.is<Tensor>() ? image.as<Tensor>().size() : IntSpan();
  const int64_t count = rows.is_integral()
                            ? rows.to_integer()
                            : element_count(size.last(std::min<size_t>(size.size(), 2)));
  return std::ranges::any_of(reals_of(argument(op, arguments, "indices")), [&](double index) {
    return index < 0 || index >= static_cast<double>(count);
  });
}

bool overlaps(const Tensor& left, const Tensor& right, bool counting_the_same_view) {
  const bool same_view = left.dtype() == right.dtype() && left.offset() == right.offset() &&
                         std::ranges::equal(left.size(), right.size()) &&
                         same_significant_strides(left.size(), left.stride(), right.stride());
  if (left.storage_id() != right.storage_id() || (same_view && !counting_the_same_view)) {
    return false;
  }
  std::vector<bool> taken(left.storage().size());
  const int64_t left_width = element_bytes(left.dtype());
  const int64_t right_width = element_bytes(right.dtype());
  for_each_position(left, [&](int64_t position) {
    std::fill_n(taken.begin() + (position * left_width), left_width, true);
  });
  bool found = false;
  for_each_position(right, [&](int64_t position) {
    const auto first = taken.begin() + (position * right_width);
    found = found || std::any_of(first, first + right_width, std::identity());
  });
  return found;
}

bool scatters_onto_itself(const Operator& op, const Values& arguments) {
  const auto integers = [&](std::string_view name) {
    return mapped(argument(op, arguments, name).as<Values>(), &Value::to_integer);
  };
  const Ints size = integers("size");
  const Ints stride = integers("stride");
  const auto& base = arguments[0].as<Tensor>();
  const auto natural = [](int64_t number) { return number >= 0; };
  return overlaps_itself(base.size(), base.stride()) ||
         (size.size() == stride.size() && std::ranges::all_of(size, natural) &&
          std::ranges::all_of(stride, natural) && overlaps_itself(size, stride));
}

// Only an operator that works element by element can read the very elements that it writes.
void refuse_overlapping_write(const Operator& op, const Tensor& target, const Values& arguments,
                              size_t position) {
  if (overlaps_itself(target.size(), target.stride())) {
    throw UndefinedBehaviour("a write through a view that overlaps itself");
  }
  const bool reads_elsewhere =
      op.traits.accumulates || op.traits.hidden_mutation ||
      std::ranges::any_of(op.parameters, [](const Parameter& parameter) {
        return parameter.name.starts_with("dim") || parameter.name.starts_with("ind") ||
               parameter.name.starts_with("vec") || parameter.name == "source";
      });
  for (size_t i = 0; i < arguments.size(); ++i) {
    for (const Tensor& source :
         i == position ? std::vector<Tensor>() : tensors_in({arguments[i]})) {
      if (overlaps(target, source, reads_elsewhere && op.kind == OperatorKind::aten)) {
        throw UndefinedBehaviour("a write whose source partly overlaps its destination");
      }
    }
  }
}

}  // namespace

void refuse_undefined_call(const Operator& op, const Values& arguments) {
  if (op.traits.hazard == Hazard::divides && divides_badly(op, arguments)) {
    throw UndefinedBehaviour("an integer division by zero, or of the lowest integer by -1");
  }
  if (op.traits.hazard == Hazard::reinterprets && shows_open_bits(op, arguments)) {
    throw UndefinedBehaviour("a bit-cast of NaN, or to bool");
  }
  if (op.traits.hazard == Hazard::factorises && std::ranges::any_of(arguments, holds_non_finite)) {
    throw UndefinedBehaviour("linear algebra on a matrix that is not finite");
  }
  if (op.traits.hazard == Hazard::trusts_index && indexes_outside(op, arguments)) {
    throw UndefinedBehaviour("an index out of range, where eager checks none");
  }
  if (op.name.starts_with("as_strided_scatter") && scatters_onto_itself(op, arguments)) {
    throw UndefinedBehaviour("a write through a view that overlaps itself");
  }
  if (const EagerBug* bug = eager_bug_in(Spoils::call, op, arguments)) {
    throw UndefinedBehaviour(bug->description);
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (writes_to(op, i)) {
      for (const Tensor& target : tensors_in({arguments[i]})) {
        refuse_overlapping_write(op, target, arguments, i);
      }
    }
  }
}

bool has_unspecified_values(const Operator& op, const Values& arguments, const Tensor& result,
                            size_t position) {
  const auto is_index = [&] { return position == 1 || op.name.starts_with("arg"); };
  const auto lines = [&] { return lines_of(arguments[0], argument(op, arguments, "dim")); };
  switch (op.traits.hazard) {
    case Hazard::unit_stride:
      return eager_bug_in(Spoils::result, op, {result}) != nullptr;
    case Hazard::casts:
      return overflows_cast(arguments, result.dtype());
    case Hazard::shifts:
      return std::ranges::any_of(reals_of(arguments[1]), [&](double count) {
        return count < 0 || count >= static_cast<double>(8 * element_bytes(result.dtype()));
      });
    case Hazard::picks_extreme:
      return is_index() && std::ranges::any_of(lines(), [&](const Line& line) {
               return has_tied_extreme(line, op.name.ends_with("max"));
             });
    case Hazard::orders:
      return is_index() && argument(op, arguments, "stable") != Value(true) &&
             std::ranges::any_of(lines(), has_tie);
    case Hazard::running_mean:
      return position == 1 && std::ranges::any_of(reals_of(arguments[0]),
                                                  [](double number) { return std::isinf(number); });
    case Hazard::searches:
      return searches_unsorted(op, arguments);
    case Hazard::scatters:
      return may_write_twice(op, arguments);
    default:
      return false;
  }
}

std::string_view what_is_unspecified(const Operator& op) {
  switch (op.traits.hazard) {
    case Hazard::casts:
      return "a float that does not fit its integer type";
    case Hazard::shifts:
      return "a shift by a negative count, or by the width or more";
    case Hazard::picks_extreme:
    case Hazard::orders:
      return "the order of ties";
    case Hazard::running_mean:
      return "a running mean of an infinity";
    case Hazard::searches:
      return "a search in an unsorted sequence";
    case Hazard::scatters:
      return "two writes to one place";
    default:
      return unwritten_memory;
  }
}

}  // namespace skew
