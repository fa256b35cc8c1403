// The steps that make the inputs' layouts, dtypes and data plainer.
#include <algorithm>
#include <cmath>

#include "base/algorithm.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"
#include "oracle/reduce/made_up_data.h"
#include "oracle/reduce/specs.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

template <typename Edit>
void edit_each_spec(Search& search, const Edit& edit) {
  for (size_t i = 0; i < specs_of(search.best()).size(); ++i) {
    search.attempt([&](Case& test) { edit(*specs_of(test)[i]); });
  }
}

bool is_concrete(const TensorSpec& spec) {
  bool concrete = spec.alias.empty();
  for_each_expr(spec, [&](const Expr& expr) { concrete = concrete && expr.form == Form::literal; });
  return concrete;
}

// Gives the tensor a storage without gaps, contiguous or in the order that it had. Explicit values
// move with their elements.
void repack(TensorSpec& spec, bool keep_order) {
  if (!is_concrete(spec)) {
    return;
  }
  const Tensor old = make_tensor(spec, {});
  const Ints contiguous = contiguous_strides(old.size());
  const Ints stride =
      keep_order ? dense_strides(old.size(), stride_order(old.stride())) : contiguous;
  if (spec.data.fill == Fill::values) {
    Values elements;
    for_each_position(old,
                      [&](int64_t position) { elements.push_back(spec.data.values[position]); });
    spec.data.values.resize(elements.size());
    size_t next = 0;
    for_each_position(old.size(), stride, 0,
                      [&](int64_t position) { spec.data.values[position] = elements[next++]; });
  }
  spec.stride = stride == contiguous ? std::nullopt : std::optional(Expr::list(stride).operands);
  spec.offset = 0;
  spec.storage = 0;
}

// Keeps the order of the strides, also of dimensions of size 1, with a gap after each dimension and
// a step between neighbours.
void tighten(TensorSpec& spec, int64_t gap, int64_t step) {
  if (!spec.stride || !is_concrete(spec) || spec.data.fill == Fill::values) {
    return;
  }
  const Ints room = mapped(
      spec.size, [&](const Expr& size) { return std::max<int64_t>(size.integer(), 2) + gap; });
  spec.stride = mapped(dense_strides(room, stride_order(mapped(*spec.stride, &Expr::integer))),
                       [&](int64_t stride) { return Expr(stride * step); });
}

// Inputs that share a storage may have to overlap just as they do.
void shift_offsets(Case& test) {
  std::vector<TensorSpec*> shifted = specs_of(test);
  std::erase_if(shifted, [](const TensorSpec* spec) {
    return !spec->offset.is_integer() || spec->offset == 0;
  });
  const Ints offsets =
      mapped(shifted, [](const TensorSpec* spec) { return spec->offset.integer(); });
  for (TensorSpec* spec : shifted) {
    spec->offset = spec->offset.integer() - std::ranges::min(offsets);
  }
}

void spell_out_single_element(TensorSpec& spec) {
  if (is_concrete(spec) && element_count(mapped(spec.size, &Expr::integer)) == 1) {
    const Data whole = data_of(make_tensor(spec, {}).storage(), spec.dtype);
    spec.data = {.fill = Fill::values, .values = {whole.values.at(spec.offset.integer())}};
    spec.offset = spec.storage = 0;
  }
}

void round_values(TensorSpec& spec, double steps_per_unit) {
  for (Value& value : spec.data.values) {
    if (value.is<double>() && std::isfinite(value.as<double>() * steps_per_unit)) {
      value = std::round(value.as<double>() * steps_per_unit) / steps_per_unit;
    }
  }
}

}  // namespace

void convert(TensorSpec& spec, DType dtype) {
  for (Value& value : spec.data.values) {
    if (!is_complex(dtype) && !(is_integral(dtype) && value.is_integral())) {
      value = value.to_complex().real();
    }
  }
  spec.conj = spec.conj && is_complex(dtype);
  spec.dtype = dtype;
}

void make_up_data(Search& search) {
  search.attempt([](Case& test) {
    int64_t seed = 0;
    for_each_spec(test, [&](TensorSpec& spec) {
      const Values& values = spec.data.values;
      const auto number_at = [&](size_t i) { return values[i].to_complex().real(); };
      if (std::optional<Data> data = made_up_data(spec.dtype, values.size(), number_at, ++seed)) {
        spec.storage = std::ssize(values);
        spec.data = std::move(*data);
      }
    });
  });
}

void drop_autograd(Search& search) {
  search.attempt([](Case& test) {
    for_each_spec(test, [](TensorSpec& spec) { spec.requires_grad = false; });
    for (Input& input : test.inputs) {
      input.role = Role::argument;
    }
    for (Call& call : test.calls) {
      call.grad = true;
      call.backward = false;
      call.training = {};
    }
  });
}

void simplify_layouts(Search& search) {
  edit_each_spec(search, [](TensorSpec& spec) { spec.alias.clear(); });
  edit_each_spec(search,
                 [](TensorSpec& spec) { spec.conj = spec.neg = spec.requires_grad = false; });
  edit_each_spec(search, [](TensorSpec& spec) { spec.stride.reset(); });
  search.attempt([](Case& test) {
    for_each_spec(test, [](TensorSpec& spec) { spec.offset = spec.storage = 0; });
  });
  search.attempt(shift_offsets);
  edit_each_spec(search, [](TensorSpec& spec) { spec.offset = spec.storage = 0; });
  edit_each_spec(search, [](TensorSpec& spec) { spec.storage = 0; });
  edit_each_spec(search, [](TensorSpec& spec) { spec.offset = 1; });
  edit_each_spec(search, [](TensorSpec& spec) {
    spec.storage = combine(Form::floor_divide, spec.storage, 2);
  });
  for (const bool keep_order : {false, true}) {
    edit_each_spec(search, [&](TensorSpec& spec) { repack(spec, keep_order); });
  }
  edit_each_spec(search, [](TensorSpec& spec) { tighten(spec, 0, 1); });
  edit_each_spec(search, [](TensorSpec& spec) { tighten(spec, 1, 1); });
  edit_each_spec(search, [](TensorSpec& spec) { tighten(spec, 0, 2); });
  // A packed tensor shows other numbers of a random fill, and those may happen not to fail.
  for (const int64_t seed : {1, 2, 3, 4}) {
    edit_each_spec(search, [&](TensorSpec& spec) {
      const TensorSpec before = spec;
      repack(spec, true);
      if (spec != before && uses_seed(spec.data.fill)) {
        spec.data.seed = seed;
      }
    });
  }
}

void simplify_dtypes(Search& search) {
  for (const DType to : {DType::float32, DType::int64, DType::complex64}) {
    for (size_t from = 0; from < dtype_names.names.size(); ++from) {
      search.attempt([&](Case& test) {
        for_each_spec(test, [&](TensorSpec& spec) {
          if (spec.dtype == static_cast<DType>(from)) {
            convert(spec, to);
          }
        });
      });
    }
    edit_each_spec(search, [&](TensorSpec& spec) { convert(spec, to); });
  }
}

void simplify_data(Search& search) {
  for (const Fill fill : {Fill::zeros, Fill::ones, Fill::arange, Fill::integers, Fill::normal}) {
    edit_each_spec(search, [&](TensorSpec& spec) {
      if (spec.data.fill == Fill::values) {
        spec.storage = std::ssize(spec.data.values);
      }
      spec.data = {.fill = fill};
    });
  }
  edit_each_spec(search, spell_out_single_element);
  for (const double steps_per_unit : {1, 10, 1000}) {
    edit_each_spec(search, [&](TensorSpec& spec) { round_values(spec, steps_per_unit); });
  }
}

}  // namespace skew
