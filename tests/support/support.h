// What many tests need: short cases, scratch folders and shell commands.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "graph/case/case.h"
#include "oracle/target.h"

namespace skew::tests {

using testing::ElementsAre;
using testing::HasSubstr;

// Of the checkout, or of a file in it; and of the program under test.
std::string source_path(std::string_view relative = "");
std::string program_path();

// `inputs` is a YAML mapping without its braces, and `graph` has its lines separated by ';'. The
// last line's results are the outputs, unless `more`, which is further YAML, names them.
Case make_case(std::string_view inputs, std::string_view graph, std::string_view more = "");

// The real parts of a snapshot's elements.
std::vector<double> reals(const Snapshot& snapshot);

// The message of the InputError that `action` throws; empty if it throws none.
std::string input_error_of(const std::function<void()>& action);

// "Compiles" by running eagerly, and then lets a test tamper with each call's observation.
class TamperedTarget : public Target {
 public:
  using Tamper = std::function<void(const Case&, Observation&)>;
  explicit TamperedTarget(Tamper tamper) : tamper_(std::move(tamper)) {}

  std::string stage() const override { return "tampered"; }
  Language language() const override { return Language::python; }
  Observations run_compiled(const Case& test) override;

 private:
  Tamper tamper_;
};

class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  struct Result {
    int code = 0;
    std::string out;
    std::string errors;
  };
  // In this folder, where `skew` names the program under test.
  Result shell(const std::string& command) const;

 private:
  std::filesystem::path path_;
};

}  // namespace skew::tests
