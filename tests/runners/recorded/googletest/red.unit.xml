<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="7" failures="2" disabled="1" errors="0" time="0.005" timestamp="2026-12-26T11:16:26.208" name="AllTests">
  <testsuite name="Png" tests="4" failures="1" disabled="1" skipped="1" errors="0" time="0" timestamp="2026-12-26T11:16:26.213">
    <testcase name="Opens" file="tests.cpp" line="5" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.213" classname="Png">
      <failure message="tests.cpp:5&#x0A;Expected: (side) != (&quot;red&quot;), actual: &quot;red&quot; vs &quot;red&quot;" type=""><![CDATA[tests.cpp:5
Expected: (side) != ("red"), actual: "red" vs "red"]]></failure>
      <failure message="tests.cpp:5&#x0A;Expected: (side) != (&quot;red&quot;), actual: &quot;red&quot; vs &quot;red&quot;" type=""><![CDATA[tests.cpp:5
Expected: (side) != ("red"), actual: "red" vs "red"]]></failure>
    </testcase>
    <testcase name="Skipped" file="tests.cpp" line="7" status="run" result="skipped" time="0" timestamp="2026-12-26T11:16:26.213" classname="Png">
      <skipped message="tests.cpp:7&#x0A;[31mred[0m ÿ ]]&gt; &amp; &lt;"><![CDATA[tests.cpp:7
[31mred[0m ÿ ]]>]]&gt;<![CDATA[ & <]]></skipped>
    </testcase>
    <testcase name="DISABLED_Slow" file="tests.cpp" line="8" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Png" />
    <testcase name="Crashes" file="tests.cpp" line="9" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.213" classname="Png" />
  </testsuite>
  <testsuite name="Jpeg" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-26T11:16:26.213">
    <testcase name="Opens" file="tests.cpp" line="6" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.213" classname="Jpeg" />
  </testsuite>
  <testsuite name="All/Width" tests="2" failures="1" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-26T11:16:26.213">
    <testcase name="Fits/0" value_param="8" file="tests.cpp" line="12" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.213" classname="All/Width" />
    <testcase name="Fits/1" value_param="16" file="tests.cpp" line="12" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.213" classname="All/Width">
      <failure message="tests.cpp:12&#x0A;Value of: side != &quot;red&quot; || GetParam() == 8&#x0A;  Actual: false&#x0A;Expected: true" type=""><![CDATA[tests.cpp:12
Value of: side != "red" || GetParam() == 8
  Actual: false
Expected: true]]></failure>
    </testcase>
  </testsuite>
</testsuites>
