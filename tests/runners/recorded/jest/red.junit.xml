<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="12" failures="2" errors="0" time="0.447">
  <testsuite name="png" errors="0" failures="2" skipped="1" timestamp="2026-12-26T11:24:29" time="0.21" tests="11">
    <testcase classname="png opens" name="png opens" time="0.003">
      <failure>Error: expect(received).not.toBe(expected) // Object.is equality

Expected: not &quot;red&quot;
    at Object.&lt;anonymous&gt; (/project/formats.test.js:4:60)
    at Promise.finally.completed (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at rerunTest (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:977:7)
    at _runTestsForDescribeBlockOnce (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1033:5)
    at _runTestsForDescribeBlock (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/tools/lib/node_modules/jest/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/tools/lib/node_modules/jest/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/tools/lib/node_modules/jest/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="jpeg opens" name="jpeg opens" time="0.001">
    </testcase>
    <testcase classname="device starts" name="device starts" time="0">
    </testcase>
    <testcase classname=" twin" name=" twin" time="0">
    </testcase>
    <testcase classname=" twin" name=" twin" time="0">
    </testcase>
    <testcase classname=" noisy [31mred[0m " name=" noisy [31mred[0m " time="0.011">
    </testcase>
    <testcase classname=" fits 8" name=" fits 8" time="0.003">
    </testcase>
    <testcase classname=" fits 16" name=" fits 16" time="0.002">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: false
Received: true
    at /project/formats.test.js:13:81
    at Object.&lt;anonymous&gt; (/tools/lib/node_modules/jest/node_modules/jest-each/build/index.js:80:140)
    at Promise.finally.completed (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at rerunTest (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:977:7)
    at _runTestsForDescribeBlockOnce (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:1033:5)
    at _runTestsForDescribeBlock (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/tools/lib/node_modules/jest/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/tools/lib/node_modules/jest/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/tools/lib/node_modules/jest/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/tools/lib/node_modules/jest/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname=" skipped" name=" skipped" time="0">
      <skipped/>
    </testcase>
    <testcase classname=" to do" name=" to do" time="0">
    </testcase>
    <testcase classname=" flaky" name=" flaky" time="0.001">
    </testcase>
    <testcase classname=" crashes" name=" crashes" time="0">
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" timestamp="2026-12-26T11:24:29" time="0.04" tests="1">
    <testcase classname=" library" name=" library" time="0.001">
    </testcase>
  </testsuite>
</testsuites>