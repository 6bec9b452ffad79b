<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="9" failures="0" errors="0" time="3.577470">
	<testsuite tests="1" failures="0" time="0.011000" name="formats/jpeg" timestamp="2026-12-26T11:16:00Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="formats/jpeg" name="TestOpens" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="8" failures="0" time="0.016000" name="formats/png" timestamp="2026-12-26T11:16:00Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="formats/png" name="TestSkipped" time="0.000000">
			<skipped message="=== RUN   TestSkipped&#xA;    png_test.go:17: �[31mred�[0m � ]]&gt; &amp; &lt;&#xA;--- SKIP: TestSkipped (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="formats/png" name="TestOpens" time="0.000000"></testcase>
		<testcase classname="formats/png" name="TestFits/8" time="0.000000"></testcase>
		<testcase classname="formats/png" name="TestFits/16" time="0.000000"></testcase>
		<testcase classname="formats/png" name="TestFits/8#01" time="0.000000"></testcase>
		<testcase classname="formats/png" name="TestFits" time="0.000000"></testcase>
		<testcase classname="formats/png" name="TestFlaky" time="0.000000"></testcase>
		<testcase classname="formats/png" name="TestCrashes" time="0.000000"></testcase>
	</testsuite>
</testsuites>