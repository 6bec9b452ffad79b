<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="0.14">
<testsuite name="formats" tests="6" failures="0" skipped="1" time="0.05">
<testcase classname="formats.formats" name="crashes.test" time="0.02"/>
<testcase classname="formats.formats" name="expected.test" time="0.01"/>
<testcase classname="formats.formats" name="flaky.test" time="0.01"/>
<testcase classname="formats.jpeg" name="opens.test" time="0.01"/>
<testcase classname="formats.png" name="opens.test" time="0.00"/>
<testcase classname="formats.formats" name="skipped.test" time="0.00">
  <skipped message="Missing required feature(s): gpu"/>
</testcase>
</testsuite>
</testsuites>
