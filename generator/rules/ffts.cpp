// Fourier transforms, and the operators that lead from complex tensors back to real ones.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

// Most operators take no complex operand, so a transform is usually followed by a way back.
void continue_from(Builder& builder, const Item* result) {
  if (result != nullptr && is_complex(result->dtype) && builder.choices().percent(55)) {
    builder.add(builder.choices().pick({"abs", "real", "imag", "view_as_real"}), {*result});
  }
}

template <Kind Of>
void transform(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const bool two_dimensional = op.name.ends_with('2');
  const Kind kind =
      Of == Kind::any ? choices.pick({Kind::spectral, Kind::complex, Kind::spectral}) : Of;
  const Item* x = operand(builder, kind, two_dimensional ? 2 : 1);
  if (x == nullptr) {
    return;
  }
  const auto length = [&] { return draw_extent(builder, 9).expr; };
  NamedArguments named;
  if (op.position_of("n")) {
    named.emplace_back("dim", draw_dim(builder, x->rank()));
    named.emplace_back("n", choices.percent(25) ? length() : Expr());
  } else if (choices.percent(75)) {
    Ints dims = draw_dims(builder, x->rank(), 3);
    if (two_dimensional) {
      const std::vector<size_t> order = choices.permutation(x->rank());
      dims.assign(order.begin(), order.begin() + 2);
    }
    named.emplace_back("dim", Expr::list(dims));
    if (choices.percent(25)) {
      named.emplace_back("s", Expr::list(mapped(dims, [&](int64_t) {
                           return choices.percent(25) ? Expr(-1) : length();
                         })));
    }
  }
  if (choices.percent(30)) {
    named.emplace_back("norm", choices.pick({"ortho", "forward", "backward"}));
  }
  continue_from(builder, builder.add(op, {*x}, std::move(named)));
}

constexpr auto ffts_table = std::to_array<Rule>({
    {"fft_fft", transform<Kind::any>},
    {"fft_fft", transform<Kind::any>},
    {"fft_ifft", transform<Kind::any>},
    {"fft_rfft", transform<Kind::spectral>},
    {"fft_rfft", transform<Kind::spectral>},
    {"fft_irfft", transform<Kind::any>},
    {"fft_hfft", transform<Kind::any>},
    {"fft_ihfft", transform<Kind::spectral>},
    {"fft_fft2", transform<Kind::any>},
    {"fft_ifft2", transform<Kind::any>},
    {"fft_rfft2", transform<Kind::spectral>},
    {"fft_irfft2", transform<Kind::any>},
    {"fft_fftn", transform<Kind::any>},
    {"fft_ifftn", transform<Kind::any>},
    {"fft_rfftn", transform<Kind::spectral>},
    {"fft_irfftn", transform<Kind::any>},
    {"fft_hfft2", transform<Kind::any>},
    {"fft_ihfftn", transform<Kind::spectral>},
    {"real", by_schema<Kind::complex>},
    {"imag", by_schema<Kind::complex>},
    {"view_as_real", by_schema<Kind::complex, 0, 4>},
    {"conj", by_schema<Kind::complex>},
});

}  // namespace

std::span<const Rule> fft_rules() {
  return ffts_table;
}

}  // namespace skew
