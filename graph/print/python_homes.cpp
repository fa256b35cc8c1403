#include "graph/print/python_homes.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace skew {
namespace {

// {0} is the holder, {1} the value, and {2} the holder's bare name.
struct HomeTexts {
  bool is_in_module;
  std::string_view make;
  std::string_view read = "{0}";
  std::string_view write = "{0} = {1}";
  // Between calls. It must not change what an equal value has left, or every call would recompile.
  std::string_view fill = write;
};

// By Home. What they call stands in python/skew/printed/homes.py.
constexpr std::array<HomeTexts, home_names.names.size()> home_texts{{
    {false, ""},
    {true, ""},
    {false, "{0} = closure()", "{0}()", "{0}({1})"},
    {false, "{0} = []", "{0}[-1]", "{0}.append({1})", "{0}[:] = [{1}]"},
    {false, "{0} = {{}}", "{0}[\"value\"]", "{0}[\"value\"] = {1}"},
    {false, "{0} = Holder()", "{0}.value", "{0}.value = {1}"},
    {true, "{0} = torch.nn.Module()", "{0}.value", "{0}.value = {1}"},
    {true, "", "{0}", "Model.{2} = {1}"},
    {true, "program.register_buffer(\"{2}\", None)"},
    {true, "", "{0}()", "{0} = Child({1})"},
    {true, "{0} = torch.nn.Identity()", "{0}(False)", "set_hook({0}, {1})"},
    {false, "{0} = with_default()", "{0}()", "{0}.__defaults__ = ({1},)"},
    {false, "", "torch.tensor({0}[0], **{0}[1])",
     "{0} = {1}.tolist(), dict(dtype={1}.dtype, device={1}.device)"},
    {true, "", "{0}()", "{0} = class_giving({1})()"},
    {true, "{0} = []", "len({0})", "{0}[:] = range({1})"},
    {false, "{0} = {{}}", "(\"key\" in {0})", "set_key({0}, {1})"},
    {true, "", "({0} is not None)", "{0} = 1 if {1} else None"},
    {true, "{0} = torch.nn.Module()", "{0}.training", "{0}.train({1})"},
}};

const HomeTexts& texts_of(Home home) {
  return home_texts[static_cast<size_t>(home)];
}

std::string filled(std::string_view HomeTexts::* part, const std::string& variable, Home home,
                   Side side, const std::string& value = "") {
  const std::string name = holder_name(variable, home);
  const std::string owner = side == Side::inside ? "self." : "program.";
  const std::string holder = texts_of(home).is_in_module ? owner + name : name;
  return formatted_from(texts_of(home).*part, fmt::make_format_args(holder, value, name));
}

}  // namespace

std::string holder_name(const std::string& variable, Home home) {
  return formatted("{}_{}", variable, home_names[home]);
}

std::string home_reading(const std::string& variable, Home home, Side side) {
  return filled(&HomeTexts::read, variable, home, side);
}

std::string home_writing(const std::string& variable, Home home, Side side,
                         const std::string& value) {
  return filled(side == Side::inside ? &HomeTexts::write : &HomeTexts::fill, variable, home, side,
                value);
}

bool is_module(const Case& test) {
  return std::ranges::any_of(test.calls, &Call::exported) ||
         std::ranges::any_of(test.homes,
                             [](const auto& entry) { return texts_of(entry.second).is_in_module; });
}

std::string home_making(const Case& test) {
  std::string text = is_module(test) ? "program = Model()\n" : "";
  for (const auto& [variable, home] : test.homes) {
    const std::string statement = filled(&HomeTexts::make, variable, home, Side::outside);
    text += statement.empty() ? "" : statement + '\n';
  }
  return text;
}

}  // namespace skew
