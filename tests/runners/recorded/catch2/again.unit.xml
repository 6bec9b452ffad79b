<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="tests" errors="1" failures="3" tests="11" hostname="tbd" time="0.000" timestamp="2026-12-26T11:18:29Z">
    <testcase classname="tests.global" name="png/opens" time="0.000" status="run">
      <failure message="side != &quot;red&quot;" type="CHECK">
FAILED:
  CHECK( side != "red" )
with expansion:
  "red" != "red"
at tests.cpp:6
      </failure>
      <failure message="side != &quot;red&quot;" type="CHECK">
FAILED:
  CHECK( side != "red" )
with expansion:
  "red" != "red"
at tests.cpp:6
      </failure>
    </testcase>
    <testcase classname="tests.global" name="jpeg/opens" time="0.000" status="run"/>
    <testcase classname="tests.global" name="throws" time="0.000" status="run">
      <error type="TEST_CASE">
FAILED:
no device
at tests.cpp:8
      </error>
    </testcase>
    <testcase classname="tests.global" name="noisy" time="0.000" status="run">
      <system-out>
\x1B[31mred\x1B[0m \xFF ]]&gt; &amp; &lt;
      </system-out>
    </testcase>
    <testcase classname="tests.global" name="fits" time="0.000" status="run">
      <failure message="(side != &quot;red&quot; || width == 8)" type="CHECK">
FAILED:
  CHECK( (side != "red" || width == 8) )
with expansion:
  false
at tests.cpp:10
      </failure>
    </testcase>
    <testcase classname="tests.global" name="may fail" time="0.000" status="run">
      <skipped message="TEST_CASE tagged with !mayfail"/>
      <failure message="false" type="CHECK">
FAILED:
  CHECK( false )
at tests.cpp:11
      </failure>
    </testcase>
    <testcase classname="tests.global" name="should fail" time="0.000" status="run">
      <skipped message="TEST_CASE tagged with !mayfail"/>
      <failure message="false" type="CHECK">
FAILED:
  CHECK( false )
at tests.cpp:12
      </failure>
    </testcase>
    <testcase classname="tests.global" name="crashes" time="0.000" status="run"/>
    <testcase classname="tests.global" name="last" time="0.000" status="run"/>
    <system-out>
\x1B[31mred\x1B[0m \xFF ]]&gt; &amp; &lt;
    </system-out>
    <system-err/>
  </testsuite>
</testsuites>
