<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="7" failures="1" disabled="1" errors="0" time="0" timestamp="2026-12-26T11:16:26.247" name="AllTests">
  <testsuite name="Png" tests="4" failures="0" disabled="1" skipped="1" errors="0" time="0" timestamp="2026-12-26T11:16:26.247">
    <testcase name="Opens" file="tests.cpp" line="5" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.247" classname="Png" />
    <testcase name="Skipped" file="tests.cpp" line="7" status="run" result="skipped" time="0" timestamp="2026-12-26T11:16:26.247" classname="Png">
      <skipped message="tests.cpp:7&#x0A;[31mred[0m ÿ ]]&gt; &amp; &lt;"><![CDATA[tests.cpp:7
[31mred[0m ÿ ]]>]]&gt;<![CDATA[ & <]]></skipped>
    </testcase>
    <testcase name="DISABLED_Slow" file="tests.cpp" line="8" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Png" />
    <testcase name="Crashes" file="tests.cpp" line="9" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.247" classname="Png" />
  </testsuite>
  <testsuite name="Jpeg" tests="1" failures="1" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-26T11:16:26.247">
    <testcase name="Opens" file="tests.cpp" line="6" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.247" classname="Jpeg">
      <failure message="tests.cpp:6&#x0A;Expected: (side) != (&quot;other&quot;), actual: &quot;other&quot; vs &quot;other&quot;" type=""><![CDATA[tests.cpp:6
Expected: (side) != ("other"), actual: "other" vs "other"]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="All/Width" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-26T11:16:26.247">
    <testcase name="Fits/0" value_param="8" file="tests.cpp" line="12" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.247" classname="All/Width" />
    <testcase name="Fits/1" value_param="16" file="tests.cpp" line="12" status="run" result="completed" time="0" timestamp="2026-12-26T11:16:26.247" classname="All/Width" />
  </testsuite>
</testsuites>
