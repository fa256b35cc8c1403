# CTest reads this to register the GoogleTest suites of `program`. A suite's tests run in one
# process, since loading LibTorch and starting a PyTorch worker cost more than most tests do.

# These start PyTorch workers, a C++ compiler or long campaigns. All others are labelled `quick`.
set(slow_suites
  Backends Campaign Causes Commands Contracts Draws Faults Generator HiddenFailures Known Layouts LibFuzzer
  NewTarget Nightly OwnFiles Patches PrintedPython Programs PythonReproducer Refusals Replaying Runtimes Scorecard Scripts
  ScriptCopies ScriptReduction ScriptVerdicts Stored Strangers Survival TorchCommands TorchFunnel TorchPrecision
  TorchPrograms TorchTarget Undecided)

execute_process(COMMAND "${program}" --gtest_list_tests OUTPUT_VARIABLE listing
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9/]*" suites "\n${listing}")
foreach(line IN LISTS suites)
  string(STRIP "${line}" suite)
  add_test(${suite} "${program}" "--gtest_filter=${suite}.*")
  set_tests_properties(${suite} PROPERTIES TIMEOUT 1800)
  list(FIND slow_suites ${suite} position)
  if(position EQUAL -1)
    set_tests_properties(${suite} PROPERTIES LABELS quick)
  else()
    # The long ones start first.
    set_tests_properties(${suite} PROPERTIES COST 100)
  endif()
endforeach()
