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
	<testcase name="png.opens" classname="png.opens" time="0.00339396" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="jpeg.opens" classname="jpeg.opens" time="0.00343243" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="noisy" classname="noisy" time="0.00416142" status="run">
		<system-out>[NON-XML-CHAR-0x1B][31mred[NON-XML-CHAR-0x1B][0m [NON-UTF-8-BYTE-0xFF] ]]&gt; &amp; &lt;
</system-out>
	</testcase>
	<testcase name="flaky" classname="flaky" time="0.00752885" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="crashes" classname="crashes" time="0.0019616" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="skipped" classname="skipped" time="0.0101026" status="notrun">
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
