// Attention with functions for its scores and its mask, as models write them.
#include <algorithm>

#include "base/algorithm.h"
#include "generator/programs/edits.h"

namespace skew {
namespace {

struct Indices {
  Expr batch;
  Expr head;
  Expr query;
  Expr key;
};

// A new input of that length.
Expr add_table(Draft& draft, DType dtype, int64_t length, Data data) {
  data.seed = draft.choices().between(0, 999);
  const std::string name = draft.fresh("table");
  draft.test().inputs.push_back(
      {.name = name, .spec = {.dtype = dtype, .size = {length}, .data = std::move(data)}});
  return Expr::named(name);
}

Expr look_up(Lines& add, const Expr& table, const Expr& index) {
  return add("index.Tensor", {table, Expr::list({index})});
}

// `most` has the largest of each index, plus one.
Expr draw_score(Draft& draft, Lines& add, const Expr& score, const Indices& at, const Ints& most) {
  Choices& choices = draft.choices();
  const auto distance = [&] { return add("sub.Tensor", {at.query, at.key}); };
  switch (choices.below(5)) {
    case 0: {
      const int64_t cap = choices.pick({2, 20});
      return add("mul.Tensor", {add("tanh", {add("div.Tensor", {score, cap})}), cap});
    }
    case 1: {
      const Expr slopes =
          add_table(draft, DType::float32, most[1], {.fill = Fill::uniform, .range = {0, 0.25}});
      return add(
          "sub.Tensor",
          {score, add("mul.Tensor", {add("abs", {distance()}), look_up(add, slopes, at.head)})});
    }
    case 2: {
      const Expr biases = add_table(draft, DType::float32, most[2] + most[3], {});
      return add("add.Tensor",
                 {score, look_up(add, biases, add("add.Tensor", {distance(), most[3]}))});
    }
    case 3:
      return add("where.self",
                 {add("gt.Scalar", {distance(), 0}), score, add("mul.Tensor", {score, 0.5})});
    default:
      return add(
          "add.Tensor",
          {score, add("mul.Tensor",
                      {add("mul.Tensor", {at.key, add("add.Tensor", {at.batch, 1})}), 0.03125})});
  }
}

Expr draw_visibility(Draft& draft, Lines& add, const Indices& at, const Ints& most) {
  Choices& choices = draft.choices();
  switch (choices.below(5)) {
    case 0:
      return add("ge.Tensor", {at.query, at.key});
    case 1:
      return add("le.Scalar",
                 {add("abs", {add("sub.Tensor", {at.query, at.key})}), choices.pick({2, 16, 64})});
    case 2: {
      const Expr documents = add_table(draft, DType::int64, std::max(most[2], most[3]),
                                       {.fill = Fill::integers, .range = {0, 2}});
      return add("eq.Tensor", {look_up(add, documents, at.query), look_up(add, documents, at.key)});
    }
    case 3: {
      const Expr lengths =
          add_table(draft, DType::int32, most[0], {.fill = Fill::integers, .range = {0, most[3]}});
      return add("lt.Tensor", {at.key, look_up(add, lengths, at.batch)});
    }
    default:
      return add("ne.Scalar",
                 {add("remainder.Scalar", {add("add.Tensor", {at.key, at.head}), 3}), 0});
  }
}

int64_t largest_size(const Draft& draft, const Expr& operand, size_t dim) {
  return std::ranges::max(mapped(draft.tensors_named(operand.name()), [&](const Tensor& tensor) {
    return tensor.rank() == 4 ? tensor.size()[dim] : 0;
  }));
}

}  // namespace

bool make_flexible(Draft& draft, size_t position) {
  Choices& choices = draft.choices();
  const Node plain = draft.test().graph.nodes[position];
  const Exprs& given = plain.arguments;
  const Ints most{largest_size(draft, given[0], 0), largest_size(draft, given[0], 1),
                  largest_size(draft, given[0], 2), largest_size(draft, given[1], 2)};
  if (contains(most, 0) || plain.results.empty()) {
    return false;
  }
  Lines add(draft);
  const Exprs names =
      add.add("flex_attention", {given[0], given[1], given[2], plain.argument("scale")}, 5);
  const Indices at{names[1], names[2], names[3], names[4]};
  Expr score = names[0];
  for (int count = choices.pick({0, 1, 1, 2}); count > 0; --count) {
    score = draw_score(draft, add, score, at, most);
  }
  add.add("mask", {Expr::list({score})}, 0);
  Exprs masks;
  for (int count = choices.pick({0, 1, 1, 2}); count > 0; --count) {
    const Expr mask = draw_visibility(draft, add, at, most);
    masks = {masks.empty() ? mask
                           : add(choices.pick({"bitwise_and.Tensor", "bitwise_or.Tensor"}),
                                 {masks[0], mask})};
  }
  add.add_as("end", {Expr::list(masks)}, plain.results);
  draft.replace({position, position + 1}, add.nodes());
  return true;
}

}  // namespace skew
