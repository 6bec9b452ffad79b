<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="0.10">
<testsuite name="formats" tests="6" failures="1" skipped="1" time="0.06">
<testcase classname="formats.formats" name="crashes.test" time="0.03">
  <failure><![CDATA[Exit Code: -11

Command Output (stdout):
--
# RUN: at line 1
sh -c "test crashed != crashed || kill -SEGV $$"
# executed command: sh -c 'test crashed != crashed || kill -SEGV $$'
# note: command had no output on stdout or stderr
# error: command failed with exit status: -11

--
]]></failure>
</testcase>
<testcase classname="formats.formats" name="expected.test" time="0.01"/>
<testcase classname="formats.formats" name="flaky.test" time="0.00"/>
<testcase classname="formats.jpeg" name="opens.test" time="0.01"/>
<testcase classname="formats.png" name="opens.test" time="0.01"/>
<testcase classname="formats.formats" name="skipped.test" time="0.00">
  <skipped message="Missing required feature(s): gpu"/>
</testcase>
</testsuite>
</testsuites>
