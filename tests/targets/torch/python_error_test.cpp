// errors/ holds real exceptions as the worker describes them, shortened, by PyTorch version.
#include "targets/torch/python_error.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "base/algorithm.h"
#include "base/files.h"
#include "oracle/judge/structure.h"
#include "oracle/signature.h"
#include "tests/support/support.h"

namespace skew {
namespace {

PythonError saved(std::string_view name) {
  const auto chain = nlohmann::json::parse(
      read_file(formatted("{}/tests/targets/torch/errors/{}.json", tests::source_path(), name)));
  return mapped(chain, [](const nlohmann::json& exception) {
    return PythonException{exception.at("type"), exception.at("message"),
                           exception.at("frames").get<std::vector<std::string>>()};
  });
}

// Where eager returned.
std::string symptom(std::string_view name) {
  const Observation compiled{.failure = classify(saved(name), false)};
  return symptom_of(compare_structure({}, {}, compiled).value_or(Outcome()));
}

TEST(PythonError, ALayoutAssertNamesItsOperatorWhateverTheSizes) {
  EXPECT_EQ(symptom("fft_layout_2.10"),
            "layout-assert | inductor | generated code | "
            "unexpected size or stride of torch.ops.aten._fft_r2c.default");
  EXPECT_EQ(symptom("fft_layout_other_sizes_2.10"), symptom("fft_layout_2.10"));
}

TEST(PythonError, ABuildErrorIsToldByTheCompilersComplaint) {
  EXPECT_EQ(symptom("cpp_error_2.14"),
            "compile-error | inductor | torch._inductor.cpp_builder:_run_compile_cmd | "
            "C++ compile error: ‘compile’ was not declared in this scope");
}

TEST(PythonError, AnInternalErrorHasItsInnermostFrame) {
  EXPECT_EQ(symptom("lowering_error_2.14"),
            "compile-error | inductor | torch._inductor.fx_passes.post_grad:repl | "
            "IndexError: tuple index out of range");
  EXPECT_NE(symptom("lowering_error_2.10"), symptom("lowering_error_2.14"));
}

TEST(PythonError, ASymptomLeavesOutWhatTheProgramPutInTheMessage) {
  const auto gist = [](const char* message) {
    const std::string text = symptom_of({.frame = "torch.a:b", .cause = message});
    return text.substr(text.rfind('|') + 2);
  };
  EXPECT_EQ(gist("AssertionError: n=copy_, n.args[0]=permute, placeholders={arg0_1}"),
            "AssertionError: n");
  EXPECT_EQ(
      gist("AssertionError: Guard failed on the same frame. This is a bug: x0.size()[1] == 2"),
      "AssertionError: Guard failed on the same frame");
  EXPECT_EQ(gist("AttributeError: 'Mul' object can't take f(a, (b, c)) in aten.add.Tensor"),
            "AttributeError: _ object can't take f_ in aten.add.Tensor");
}

Failure::Class in_backend(PythonException cause) {
  return classify({{.type = "BackendCompilerFailed"}, std::move(cause)}, false).type;
}

TEST(PythonError, AViewChainIsRefusedAlsoWhereATritonKernelWritesThroughIt) {
  EXPECT_EQ(in_backend({"RuntimeError",
                        "During torch.compile, encountered a mutation on a view chain of length 2",
                        {"torch._subclasses.functional_tensor:commit_update"}}),
            Failure::Class::refused);
}

TEST(PythonError, WordsMakeNoRefusal) {
  for (const char* message : {"this is not supported", "realize NYI on Loops", "this is banned",
                              "derivative for aten::x is not implemented",
                              "Unexpected optimization option x", "found no compiled frames"}) {
    for (const char* type : {"RuntimeError", "NotImplementedError"}) {
      for (const char* place : {"torch._inductor.ir:realize", "sympy.core.expr:_eval"}) {
        EXPECT_EQ(
            in_backend({.type = type, .message = message, .frames = {place}, .from_python = true}),
            Failure::Class::internal)
            << type << ": " << message << " in " << place;
      }
    }
  }
}

TEST(PythonError, ABackendDeclinesOnlyByRaisingNotImplementedItself) {
  const PythonException declined{
      .type = "NotImplementedError", .frames = {"torch_mine:compile"}, .from_python = true};
  EXPECT_EQ(in_backend(declined), Failure::Class::refused);
  PythonException derived = declined;
  derived.type = "NoRule";
  EXPECT_EQ(in_backend(derived), Failure::Class::internal);
  derived.bases = {"NotImplementedError"};
  EXPECT_EQ(in_backend(derived), Failure::Class::refused);
  PythonException of_an_operator = declined;
  of_an_operator.from_python = false;
  EXPECT_EQ(in_backend(of_an_operator), Failure::Class::internal);
  EXPECT_EQ(classify({declined}, false).type, Failure::Class::raised);
}

TEST(PythonError, AFailureWhileHandlingAGraphBreakIsNoRefusal) {
  const PythonError error{{.type = "InternalTorchDynamoError"}, {.type = "Unsupported"}};
  EXPECT_EQ(classify(error, false).type, Failure::Class::internal);
}

TEST(PythonError, ARejectedShapeIsTheProgramsOwnErrorInEveryVersion) {
  for (const std::string_view name : {"bad_shape_2.10", "bad_shape_2.14"}) {
    const Failure failure = classify(saved(name), false);
    EXPECT_EQ(failure.type, Failure::Class::raised);
    EXPECT_EQ(normalised_message(failure.message),
              "RuntimeError: a and b must have same reduction dim, but got [N] X [N].");
  }
}

TEST(PythonError, ARefusalHasAShortReason) {
  const Failure guard = classify(saved("data_dependent_branch_2.14"), false);
  EXPECT_EQ(guard.type, Failure::Class::refused);
  EXPECT_EQ(guard.message, "a guard on a data-dependent size");
  const Failure graph_break = classify(saved("graph_break_2.14"), false);
  EXPECT_EQ(graph_break.type, Failure::Class::refused);
  EXPECT_EQ(graph_break.message, "torch.* op returned non-Tensor");
}

TEST(PythonError, AGuardInsideTheBackendIsNoRefusal) {
  PythonError error = saved("data_dependent_branch_2.14");
  insert_at(error, 0, {.type = "InductorError"});
  EXPECT_EQ(classify(error, false).type, Failure::Class::internal);
}

TEST(PythonError, AKernelsCheckReadsTheSameInAPool) {
  for (const std::string place :
       {"kernel, /cache/ab/cd.main.cpp:21", "kernel_3, pooled_kernel_3:21"}) {
    const PythonError error{{.type = "RuntimeError", .message = place + ", index out of bounds"}};
    EXPECT_EQ(classify(error, false).message, "RuntimeError: index out of bounds");
  }
}

TEST(PythonError, NoErrorCountsWhereEagerRaisesToo) {
  EXPECT_EQ(classify(saved("lowering_error_2.14"), true).type, Failure::Class::raised);
  EXPECT_EQ(classify(saved("cpp_error_2.14"), true).type, Failure::Class::raised);
}

}  // namespace
}  // namespace skew
