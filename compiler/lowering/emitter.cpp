#include "compiler/lowering/emitter.h"

#include <algorithm>

#include "base/algorithm.h"

namespace skew::compiler {
namespace {

// Gives each marked dimension an axis, or the coordinate 0 if its size is 1.
std::vector<Axis> add_axes(SizeContext& sizes, const Sizes& size, const Order& dims,
                           Sizes& coordinates) {
  std::vector<Axis> axes;
  for (const size_t dim : dims) {
    coordinates[dim] = 0;
    if (!sizes.eq(size[dim], 1)) {
      axes.push_back({sizes.new_axis(), sizes.simplified(size[dim])});
      coordinates[dim] = Size::of(axes.back().symbol);
    }
  }
  return axes;
}

Size position_of(SizeContext& sizes, const Layout& layout, const Sizes& coordinates) {
  Size position = layout.offset;
  const size_t added = coordinates.size() - layout.rank();
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    if (coordinates[added + dim] != 0 && !sizes.eq(layout.size[dim], 1)) {
      position = position + (coordinates[added + dim] * layout.stride[dim]);
    }
  }
  return sizes.simplified(position);
}

}  // namespace

Scalar Element::load(const View& view, std::optional<Scalar> shift) const {
  supported_if(!is_complex(view.dtype), "a complex operand");
  return {formula_,
          {.opcode = Opcode::load,
           .type = view.dtype,
           .operands = {shift ? shift->id() : -1, -1, -1},
           .immediate = view.buffer,
           .size = position_of(sizes_, view.layout, coordinates_)}};
}

Scalar Element::size(const Size& size) const {
  const Size simple = sizes_.simplified(size);
  return simple.is_constant() ? Scalar::integer(formula_, simple.constant())
                              : Scalar(formula_, {.opcode = Opcode::size, .size = simple});
}

Scalar Element::value(const Symbolic& operand, DType dtype) const {
  if (const auto* view = operand.get<View>()) {
    return load(*view).to(dtype);
  }
  if (const auto* integer = operand.get<Size>()) {
    return size(*integer).to(dtype);
  }
  const auto* number = operand.get<Value>();
  supported_if(number != nullptr && number->is_real(), "an operand that is no real number");
  if (number->is<bool>()) {
    return size(number->to_integer()).to(dtype);
  }
  const DType type = is_floating(dtype) ? arithmetic_type(dtype) : DType::float64;
  return Scalar::real(formula_, type, number->to_real()).to(dtype);
}

Scalar Element::reduce(Opcode combine, Scalar start, const Sizes& size,
                       const std::vector<bool>& reduced,
                       const std::function<Scalar(const Element&)>& term) const {
  Order dims;
  for (size_t dim = 0; dim < size.size(); ++dim) {
    if (reduced[dim]) {
      if (sizes_.eq(size[dim], 0)) {
        return start;
      }
      dims.push_back(dim);
    }
  }
  Sizes coordinates = coordinates_;
  std::vector<Axis> axes = add_axes(sizes_, size, dims, coordinates);
  const Scalar value = term(at(std::move(coordinates))).to(start.type());
  if (axes.empty()) {
    return call(combine, start, value);
  }
  return {formula_,
          {.opcode = Opcode::reduce,
           .type = start.type(),
           .operands = {value.id(), start.id(), -1},
           .immediate = static_cast<int64_t>(combine),
           .axes = std::move(axes)}};
}

Layout Emitter::simplified(Layout layout) const {
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    layout.size[dim] = sizes().simplified(layout.size[dim]);
    layout.stride[dim] = sizes().simplified(layout.stride[dim]);
  }
  layout.offset = sizes().simplified(layout.offset);
  return layout;
}

void Emitter::begin_piece() {
  flush_assertions();
  program_.pieces.emplace_back();
}

View Emitter::adopt(const Prediction& tensor, Size bytes, Owner owner) {
  View view{static_cast<BufferId>(program_.buffers.size()), tensor.dtype, tensor.layout,
            tensor.conj, identities_++};
  program_.buffers.push_back({std::move(bytes), owner, view});
  return view;
}

View Emitter::alias(const View& base, Layout layout) {
  return {base.buffer, base.dtype, simplified(std::move(layout)), base.conj, identities_++};
}

View Emitter::parts_of(const View& complex) {
  Layout layout{complex.layout.size,
                mapped(complex.layout.stride, [](const Size& step) { return step * 2; }),
                complex.layout.offset * 2};
  layout.size.emplace_back(2);
  layout.stride.emplace_back(1);
  return {complex.buffer, real_dtype(complex.dtype), std::move(layout), false, identities_++};
}

View Emitter::allocate(DType dtype, Layout layout) {
  layout = simplified(std::move(layout));
  return adopt({dtype, layout}, product(layout.size) * element_bytes(dtype), Owner::runtime);
}

View Emitter::compute(DType dtype, Layout layout, const Body& body) {
  supported_if(!is_complex(dtype), "a complex result");
  View view = allocate(dtype, std::move(layout));
  write(view, body, true);
  return view;
}

void Emitter::write(const View& part, const Body& body, bool fills_buffer) {
  const Layout& layout = part.layout;
  if (is_empty(sizes(), layout.size)) {
    return;
  }
  // The loops follow the strides, so that the stores walk through memory.
  Order dims = row_major(layout.rank());
  std::ranges::reverse(dims);
  const Ints steps = mapped(layout.stride, [&](const Size& step) { return sizes().hint(step); });
  std::ranges::stable_sort(dims, [&](size_t a, size_t b) { return steps[a] > steps[b]; });

  Compute compute{.buffer = part.buffer, .dtype = part.dtype};
  Sizes coordinates(layout.rank());
  compute.axes = add_axes(sizes(), layout.size, dims, coordinates);
  compute.position = position_of(sizes(), layout, coordinates);
  Size in_order = 0;
  for (const Axis& axis : compute.axes) {
    in_order = (in_order * axis.extent) + Size::of(axis.symbol);
  }
  compute.fills_buffer = fills_buffer && sizes().simplified(in_order) == compute.position;
  compute.formula.result = body(Element(sizes(), compute.formula, coordinates)).to(part.dtype).id();
  add_step({std::move(compute)});
}

View Emitter::copy(const View& source, DType dtype, Layout layout) {
  if (!is_complex(dtype)) {
    supported_if(!is_complex(source.dtype), "a conversion from complex");
    return compute(dtype, std::move(layout),
                   [&](const Element& element) { return element.load(source); });
  }
  View result = allocate(dtype, std::move(layout));
  copy_into(result, source);
  return result;
}

View Emitter::relayout(const View& source, Layout layout) {
  View result = copy(source, source.dtype, std::move(layout));
  program_.buffers[result.buffer].stand_in = source;
  return result;
}

void Emitter::copy_into(const View& part, const View& source, bool fills_buffer) {
  supported_if(is_complex(part.dtype) == is_complex(source.dtype) && !source.conj,
               "a conversion to or from complex, or of a lazy conjugate");
  const View from = is_complex(source.dtype) ? parts_of(source) : source;
  write(
      is_complex(part.dtype) ? parts_of(part) : part,
      [&](const Element& element) { return element.load(from); }, fills_buffer);
}

Symbolics Emitter::call_library(const Operator& op, const Symbolics& arguments,
                                std::string_view kernel,
                                const std::function<std::vector<Prediction>()>& predict,
                                std::optional<Symbol> count) {
  supported_if(settings_.predict_layouts, "a library kernel");
  std::vector<Prediction> predictions = count ? std::vector<Prediction>() : predict();
  flush_assertions();
  const size_t step = steps().size();
  steps().push_back({LibraryCall{.op = &op, .arguments = arguments, .count = count}});
  if (count) {
    predictions = predict();
    flush_assertions();
  }
  return mapped(predictions, [&](Prediction prediction) {
    prediction.layout = simplified(std::move(prediction.layout));
    const View view =
        adopt(prediction, product(prediction.layout.size) * element_bytes(prediction.dtype),
              Owner::library);
    std::get<LibraryCall>(steps()[step].action).results.push_back(view.buffer);
    steps().push_back({LayoutCheck{view, formatted("the {} kernel returned", kernel), node_}});
    return Symbolic{view};
  });
}

Size Emitter::read_number(const View& view) {
  flush_assertions();
  const Symbol symbol = sizes().new_unbacked({});
  steps().push_back({ReadNumber{view, symbol}});
  return Size::of(symbol);
}

void Emitter::add_step(Step step) {
  flush_assertions();
  steps().push_back(std::move(step));
}

void Emitter::flush_assertions() {
  for (Assertion& assertion : sizes().take_assertions()) {
    steps().push_back({std::move(assertion)});
  }
}

}  // namespace skew::compiler
