// The sanitizers' defaults in skew's programs. ASAN_OPTIONS and UBSAN_OPTIONS override them.

// LibTorch never frees its registries, and turns a failed allocation into an exception. It also
// allocates so often that deep stack traces and a long quarantine would take most of the time.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the runtime's name.
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:allocator_may_return_null=1:malloc_context_size=4:quarantine_size_mb=16:"
         "detect_stack_use_after_return=0:handle_abort=1:handle_sigill=1";
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the runtime's name.
extern "C" const char* __ubsan_default_options() {
  return "print_stacktrace=1:report_error_type=1";
}
