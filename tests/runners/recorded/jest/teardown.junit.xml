<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="12" failures="0" errors="0" time="0.715">
  <testsuite name="png" errors="0" failures="0" skipped="1" timestamp="2026-12-26T11:24:37" time="0.302" tests="11">
    <testcase classname="png opens" name="png opens" time="0.006">
    </testcase>
    <testcase classname="jpeg opens" name="jpeg opens" time="0.003">
    </testcase>
    <testcase classname="device starts" name="device starts" time="0">
    </testcase>
    <testcase classname=" twin" name=" twin" time="0.004">
    </testcase>
    <testcase classname=" twin" name=" twin" time="0.001">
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
    <testcase classname=" flaky" name=" flaky" time="0.004">
    </testcase>
    <testcase classname=" crashes" name=" crashes" time="0">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: expect(received).not.toBe(expected) // Object.is equality\n\nExpected: not \&quot;teardown\&quot;\n    at Object.&lt;anonymous&gt; (/project/formats.test.js:7:35)\n    at Promise.finally.completed (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)\n    at new Promise (&lt;anonymous&gt;)\n    at callAsyncCircusFn (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)\n    at _callCircusHook (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1136:40)\n    at _runTestsForDescribeBlockOnce (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1039:7)\n    at _runTestsForDescribeBlock (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at _runTestsForDescribeBlockOnce (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)\n    at _runTestsForDescribeBlock (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at run (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:789:3)\n    at runAndTransformResultsToJestFormat (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)\n    at jestAdapter (/tools/lib/node_modules/jest/node_modules/jest-circus/build/runner.js:111:19)\n    at runTestInternal (/tools/lib/node_modules/jest/node_modules/jest-runner/build/index.js:247:16)\n    at runTest (/tools/lib/node_modules/jest/node_modules/jest-runner/build/index.js:315:7)&quot;}</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" timestamp="2026-12-26T11:24:37" time="0.064" tests="1">
    <testcase classname=" library" name=" library" time="0.001">
    </testcase>
  </testsuite>
</testsuites>