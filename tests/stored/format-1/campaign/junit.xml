<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="skew on builtin" tests="3" failures="2" errors="0" skipped="0">
  <testcase classname="skew" name="campaign" time="1.290"></testcase>
  <testcase classname="skew" name="layout-assert in fft_ifftn: the FFT kernel returned strides [N] where the compiler predicted [N] [layout-assert-31bfca4741]" time="0.000"><failure message="new, high severity, 1 node, seen 8 times">In call 1 of 1: how the call ends&#10;  how the call ends: eager returns, compiled raises: the FFT kernel returned strides [1, 2] where the compiler predicted [2, 1]&#10;findings/layout-assert-31bfca4741&#10;</failure></testcase>
  <testcase classname="skew" name="value in max [value-85f68341e6]" time="0.000"><failure message="new, high severity, 1 node, seen 1 time">In call 1 of 1: 1 of 1 element of output t0&#10;  at []: eager -1.0, compiled 0.0&#10;findings/value-85f68341e6&#10;</failure></testcase>
</testsuite>
</testsuites>
