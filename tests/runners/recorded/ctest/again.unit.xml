<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="8"
	failures="1"
	disabled="1"
	skipped="2"
	hostname=""
	time="0"
	timestamp="2026-12-26T11:14:25"
	>
	<testcase name="png.opens" classname="png.opens" time="0.00427386" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="jpeg.opens" classname="jpeg.opens" time="0.0216263" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="noisy" classname="noisy" time="0.00225364" status="run">
		<system-out>[NON-XML-CHAR-0x1B][31mred[NON-XML-CHAR-0x1B][0m [NON-UTF-8-BYTE-0xFF] ]]&gt; &amp; &lt;
</system-out>
	</testcase>
	<testcase name="flaky" classname="flaky" time="0.00161193" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="crashes" classname="crashes" time="0.00752058" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="skipped" classname="skipped" time="0.0014744" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out></system-out>
	</testcase>
	<testcase name="disabled" classname="disabled" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="unbuilt" classname="unbuilt" time="0" status="notrun">
		<skipped message="Unable to find executable"/>
		<system-out>Unable to find executable: ./never-built</system-out>
	</testcase>
</testsuite>
