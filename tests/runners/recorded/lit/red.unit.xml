<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="0.11">
<testsuite name="formats" tests="6" failures="2" skipped="1" time="0.04">
<testcase classname="formats.formats" name="crashes.test" time="0.02"/>
<testcase classname="formats.formats" name="expected.test" time="0.01">
  <failure><![CDATA[Exit Code: 0

Command Output (stdout):
--
# RUN: at line 2
test red = red
# executed command: test red = red

--
]]></failure>
</testcase>
<testcase classname="formats.formats" name="flaky.test" time="0.01"/>
<testcase classname="formats.jpeg" name="opens.test" time="0.01"/>
<testcase classname="formats.png" name="opens.test" time="0.01">
  <failure><![CDATA[Exit Code: 1

Command Output (stdout):
--
# RUN: at line 1
test red != red
# executed command: test red '!=' red
# note: command had no output on stdout or stderr
# error: command failed with exit status: 1

--
]]></failure>
</testcase>
<testcase classname="formats.formats" name="skipped.test" time="0.00">
  <skipped message="Missing required feature(s): gpu"/>
</testcase>
</testsuite>
</testsuites>
