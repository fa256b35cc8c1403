// skew's own compiler as a target, against the LibTorch of this process.
#pragma once

#include <string>

#include "compiler/settings.h"
#include "oracle/target.h"

namespace skew {

class BuiltinTarget : public Target {
 public:
  explicit BuiltinTarget(compiler::Settings settings = {}) : settings_(std::move(settings)) {}

  std::string stage() const override;
  // Throws an InputError if the case has an unknown option for this compiler.
  Observations run_compiled(const Case& test) override;
  Language language() const override { return Language::control; }
  Randomness randomness(const Case& /*test*/) const override { return {Randomness::Source::eager}; }

 private:
  compiler::Settings settings_;
};

}  // namespace skew
