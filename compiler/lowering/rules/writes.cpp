// Operators that write to their first argument.
#include <array>

#include "compiler/lowering/promotion.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

bool same_layout(SizeContext& sizes, const Layout& left, const Layout& right) {
  return same_sizes(sizes, left.size, right.size) && same_sizes(sizes, left.stride, right.stride) &&
         sizes.eq(left.offset, right.offset);
}

// Eager raises for the overlaps that it can see: those of two dense tensors.
bool overlap_evidently(SizeContext& sizes, const View& left, const View& right) {
  const auto ends_before = [&](const View& first, const View& second) {
    return sizes.le(storage_end(sizes, first.layout) * element_bytes(first.dtype),
                    second.layout.offset * element_bytes(second.dtype));
  };
  return left.buffer == right.buffer &&
         (left.dtype != right.dtype || !same_layout(sizes, left.layout, right.layout)) &&
         is_dense(sizes, left.layout) && is_dense(sizes, right.layout) &&
         !ends_before(left, right) && !ends_before(right, left);
}

const View& target_of(const Site& site) {
  supported_if(site.emit.settings().functionalize, "a write");
  const View& target = site.self();
  supported_if(!target.conj, "a write to a lazy conjugate");
  for (size_t dim = 0; dim < target.rank(); ++dim) {
    supported_if(
        !site.sizes.eq(target.layout.stride[dim], 0) || site.sizes.le(target.layout.size[dim], 1),
        "a write to an expanded tensor");
  }
  for (const Symbolic& argument : std::span(site.arguments).subspan(1)) {
    const auto* source = argument.get<View>();
    supported_if(source == nullptr || !overlap_evidently(site.sizes, target, *source),
                 "a source that overlaps its target");
  }
  return target;
}

Symbolics assign(const Site& site, const View& target, const View& source) {
  const Sizes& size = target.layout.size;
  supported_if(same_sizes(site.sizes, broadcast_sizes(site.sizes, size, source.layout.size), size),
               "a source that is larger than its target");
  site.writes.assign(target, source);
  return {{target}};
}

Symbolics in_place(const Site& site) {
  const View& target = target_of(site);
  const View result = Site::as_tensor(site.apply(*twin_of(site.op), site.arguments)[0]);
  supported_if(
      can_cast(result.dtype, target.dtype) && is_complex(result.dtype) == is_complex(target.dtype),
      "a result that its target cannot hold");
  return assign(site, target, result);
}

Symbolics copy(const Site& site) {
  return assign(site, target_of(site), site.tensor("src"));
}

Symbolics fill(const Site& site) {
  const View& target = target_of(site);
  const Symbolic value = site.has("value") ? site["value"] : Symbolic{Size(0)};
  return assign(site, target,
                Site::as_tensor(site.apply("full", {{Symbolics()}, value, {Value(target.dtype)}})));
}

Symbolics user_kernel(const Site& site) {
  target_of(site);
  site.writes.call_kernel(site.op, site.arguments);
  return {};
}

constexpr auto writes_table = std::to_array<Rule>({
    {"copy_", copy},
    {"fill_.Scalar zero_", fill},
    {"user_kernel", user_kernel, Treatment::library},
});

}  // namespace

const Rule& in_place_rule() {
  static constexpr Rule rule{"", in_place};
  return rule;
}

std::span<const Rule> write_rules() {
  return writes_table;
}

}  // namespace skew::compiler
