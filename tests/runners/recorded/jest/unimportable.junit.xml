<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="11" failures="0" errors="0" time="0.52">
  <testsuite name="png" errors="0" failures="0" skipped="1" timestamp="2026-12-26T11:24:39" time="0.23" tests="11">
    <testcase classname="png opens" name="png opens" time="0.005">
    </testcase>
    <testcase classname="jpeg opens" name="jpeg opens" time="0">
    </testcase>
    <testcase classname="device starts" name="device starts" time="0.001">
    </testcase>
    <testcase classname=" twin" name=" twin" time="0.002">
    </testcase>
    <testcase classname=" twin" name=" twin" time="0">
    </testcase>
    <testcase classname=" noisy [31mred[0m " name=" noisy [31mred[0m " time="0.027">
    </testcase>
    <testcase classname=" fits 8" name=" fits 8" time="0">
    </testcase>
    <testcase classname=" fits 16" name=" fits 16" time="0.002">
    </testcase>
    <testcase classname=" skipped" name=" skipped" time="0">
      <skipped/>
    </testcase>
    <testcase classname=" to do" name=" to do" time="0">
    </testcase>
    <testcase classname=" flaky" name=" flaky" time="0">
    </testcase>
    <testcase classname=" crashes" name=" crashes" time="0.001">
    </testcase>
  </testsuite>
</testsuites>