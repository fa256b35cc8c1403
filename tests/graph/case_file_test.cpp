#include "graph/yaml/case_file.h"

#include "generator/generator.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

constexpr std::string_view sample = R"(format: 1
title: FFT of a transposed attention output
calls: [{b: 4}, {b: 7}, {b: 1}]
inputs:
  x: {dtype: float32, size: [b, 12, 4], fill: normal}
graph: |
  a = scaled_dot_product_attention(x, x, x)
  t = transpose(a, 0, 1)
  f = fft_fft(t)
  y = abs(f)
outputs: [y]
expect:
  - {target: inductor, torch: "<=2.11", verdict: layout-assert}
)";

// Every key of format 1. It must load for ever.
constexpr std::string_view everything = R"yaml(format: 1
title: "a \"title\": with # all, [sorts]"
device: cuda
seed: 5
dims: dynamic
options: {builtin.fuse: false, inductor.cpp.simdlen: 256, inductor.memory_pool: "none"}
calls:
  - {eps: 0.5, n: 3}
  - {eps: 1, n: 4, x: {dtype: float64, stride: null, fill: ones}, w: {alias: null, fill: zeros}, with: {grad: false}}
inputs:
  x: {dtype: float32, size: [n, 2], stride: [1, "max(n, 4)"], offset: 1, storage: 20, fill: uniform, range: [-1, 1], seed: n + 1, dims: [unbacked, static]}
  w: {dtype: float32, size: [2], alias: x, neg: true, requires_grad: true, role: parameter}
  z: {dtype: complex64, size: [2], conj: true, values: ["complex(1.0, -2.0)", nan], role: constant}
graph: |
  p = (size(x, 0) + 3) // 4 * 4
  check(p >= n and not p == 0)
  a = add.Tensor(x, w, alpha=eps) as method
  boundary()
  user_kernel(a, value=2.0)
  u, v = split.Tensor(z, 1)
outputs: [a, v, p]
expect:
  - {target: inductor, torch: ">=2.10, <2.12", device: cuda, verdict: value}
)yaml";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result += std::string(text.substr(0, at)) + std::string(to);
    text.remove_prefix(at + from.size());
  }
  return result + std::string(text);
}

std::string saved_as_utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

std::string error_after(std::string_view from, std::string_view to) {
  return input_error_of([&] { read_case(replaced(sample, from, to), "f.yaml"); });
}

std::string resolved(std::string_view line) {
  return to_text(make_case("x: {size: [2, 2]}, i: {dtype: int64, size: [2]}", line).graph.nodes[0]);
}

TEST(CaseFile, WritesEveryKeyAsItWasRead) {
  EXPECT_EQ(to_yaml(read_case(everything)), everything);
}

TEST(CaseFile, ReadsBackGeneratedCases) {
  for (uint64_t i = 0; i < 1500; ++i) {
    const Case test = generate(11, i).test;
    ASSERT_EQ(read_case(to_yaml(test)), test) << to_yaml(test);
  }
}

TEST(CaseFile, ResolvesShortNamesToOverloads) {
  EXPECT_EQ(resolved("y = add(x, 2)"), "y = add.Tensor(x, 2)");
  EXPECT_EQ(resolved("y = aten::sum(x, 1, keepdim=true)"),
            "y = sum.dim_IntList(x, [1], keepdim=True)");
  EXPECT_EQ(resolved("y = torch.ops.aten.relu.default(x)"), "y = relu(x)");
  EXPECT_EQ(resolved("v, _ = max(x, 1)"), "v, _3 = max.dim(x, 1)");
  EXPECT_EQ(resolved("n = max(size(x, 0), 1)"), "n = max(size(x, 0), 1)");
  EXPECT_EQ(resolved("y = to(x, torch.half)"), "y = to.dtype(x, float16)");
  EXPECT_EQ(resolved("y = view(x, (4,))"), "y = view(x, [4])");
  EXPECT_EQ(resolved("y = index(x, [None, i])"), "y = index.Tensor(x, [None, i])");
  EXPECT_EQ(resolved("y = unique(i)"), "y = _unique2(i)");
  EXPECT_EQ(resolved("neg(x, out=x)"), "neg.out(x, out=x)");
}

TEST(CaseFile, ReadsTheSameHoweverItWasSaved) {
  const Case clean = read_case(sample);
  const std::string utf16 = saved_as_utf16({sample.begin(), sample.end()}, false);
  for (const std::string& text :
       {replaced(sample, "\n", "\r\n"), replaced(sample, "\n", "\r"),
        replaced(sample, "\n", " \t\n"), "\xef\xbb\xbf" + std::string(sample),
        "---\n" + std::string(sample) + "...\n", utf16, replaced(sample, "(f)", "(f)  # magnitude"),
        replaced(sample, "float32", "torch.float"), replaced(sample, ", ", ",\xc2\xa0"),
        replaced(sample, "[b, 12", "['b', \"12\""), replaced(sample, "[y]", "y")}) {
    EXPECT_EQ(read_case(text), clean) << text;
  }
}

TEST(CaseFile, CountsColumnsInCharactersInEveryEncoding) {
  const auto error_in = [](const std::string& bytes) {
    return input_error_of([&] { read_case(bytes, "f.yaml"); });
  };
  const std::string expected = error_in("{format: 1,\r\n title: é//€𝄞, ü𝄞: 1}");
  EXPECT_THAT(expected, HasSubstr("f.yaml:2:16: unknown key 'ü𝄞'"));
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(error_in(saved_as_utf16(u"{format: 1,\r\n title: é//€𝄞, ü𝄞: 1}", big_endian)),
              expected);
    EXPECT_THAT(error_in(saved_as_utf16({0xd800, u'a'}, big_endian)),
                HasSubstr("not valid UTF-16"));
  }
}

TEST(CaseFile, JoinsAnExpressionThatYamlCutAtItsComma) {
  EXPECT_EQ(to_text(Expr::list(
                read_case(replaced(sample, "[b, 12", "[min(b, 2), 12")).inputs[0].spec.size)),
            "[min(b, 2), 12, 4]");
}

TEST(CaseFile, PointsAtAMisspeltNameAndSuggestsTheNearest) {
  EXPECT_EQ(error_after("transpose(", "tranpose("),
            "f.yaml:8:7: unknown operator 'tranpose'; did you mean 'transpose'?");
  EXPECT_EQ(error_after("float32", "flaot32"),
            "f.yaml:5:14: unknown dtype 'flaot32'; did you mean 'float32'?");
  EXPECT_EQ(error_after("outputs", "ouputs"),
            "f.yaml:11:1: unknown key 'ouputs'; did you mean 'outputs'?");
  EXPECT_EQ(error_after("abs(f)", "abs(ff)"), "f.yaml:10:11: unknown name 'ff'; did you mean 'f'?");
  EXPECT_THAT(error_after("transpose(", "transpose.Int("),
              HasSubstr("8:17: unknown overload 'Int'; did you mean 'int'?"));
  EXPECT_THAT(error_after("fft(t)", "fft(t, dmi=0)"),
              HasSubstr("unknown argument 'dmi'; did you mean 'dim'?"));
  EXPECT_THAT(error_after("layout-assert", "layout_assert"),
              HasSubstr("did you mean 'layout-assert'?"));
}

TEST(CaseFile, NamesTheCauseOfEachMistake) {
  const std::vector<std::array<std::string_view, 3>> mistakes{
      {"format: 1", "format: 3", "1:9: this skew reads formats 1 and 2, not '3'"},
      {"format: 1\n", "", "the case has no 'format'"},
      {"{b: 7}", "{}", "3:17: this call gives 'b' no value"},
      {"{b: 7}", "{b:7}", "YAML needs a space after this colon"},
      {"{b: 7}", "{b: -7}", "5:3: the input 'x' in call 2: a size is negative"},
      {"{b: 7}", "{b: 99999999999}", "larger than the limit of 1 GiB"},
      {"{b: 7}", "{b: 9000000000000000000}", "overflow"},
      {"fill: normal", "values: [1, 2]", "its storage has 192 elements, and only 2 given"},
      {"fill: normal", "alias: x", "unknown earlier input 'x'"},
      {"fill: normal", "size: [1]", "'size' is given twice"},
      {"abs(f)", "f + 1", "10:7: 'f' is a tensor"},
      {"abs(f)", "abs(neg(f))", "the operator neg needs a line of its own"},
      {"abs(f)", "abs(f", "10:12: expected ',' or ')', found the end of the line"},
      {"abs(f)", "sort(f)", "sort returns 2 values, not 1"},
      {"abs(f)", "softmax(f, 0.5)", "the argument 'dim' cannot be 0.5"},
      {"abs(f)", "from_file('x')", "unknown operator"},
      {"y = ", "a = ", "10:3: 'a' is already defined"},
      {"  x:", "\tx:", "5:1: YAML is indented with spaces"},
      {"[y]", "[y", "not valid YAML"},
      {"format: 1", "```yaml\nformat: 1", "1:1: this is a Markdown fence"},
      {"outputs", "---\noutputs", "a second YAML document"},
      {"\"<=2.11\"", "old", "'old' is not a version bound"},
  };
  for (const auto& [from, to, message] : mistakes) {
    EXPECT_THAT(error_after(from, to), HasSubstr(std::string(message)));
  }
  EXPECT_EQ(input_error_of([] { read_case("# nothing\n", "f.yaml"); }),
            "f.yaml:1:1: the file is empty");
}

TEST(CaseFile, RefusesACommaOutsideAllBrackets) {
  EXPECT_THAT(input_error_of([] { read_case(", a"); }), HasSubstr("1:1: not valid YAML"));
  EXPECT_THAT(input_error_of([] { read_case("{format: 1}, b"); }),
              HasSubstr("1:12: not valid YAML"));
}

TEST(CaseFile, ReadsBackTextThatWasWrittenWithEscapes) {
  const Case test = make_case("x: {size: []}", "y = neg(x)", R"(options: {"a\x01": "b\u00a0c"})");
  EXPECT_EQ(read_case(to_yaml(test)), test);
}

TEST(CaseFile, RefusesAnAliasBomb) {
  std::string values = "&a0 [[], [], [], [], [], [], [], []]";
  for (int level = 1; level < 12; ++level) {
    values +=
        formatted(", &a{} [{}]", level, join(std::vector(8, formatted("*a{}", level - 1)), ", "));
  }
  EXPECT_THAT(error_after("fill: normal", formatted("values: [{}]", values)),
              HasSubstr("items at most"));
}

}  // namespace
}  // namespace skew::tests
