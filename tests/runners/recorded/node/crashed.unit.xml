<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="formats.test.js" time="0.474487" classname="test" file="/project/formats.test.js" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: null, signal: 'SIGABRT' }
		</failure>
	</testcase>
	<testcase name="library" time="0.001684" classname="test" file="/project/library.test.js"/>
	<!-- tests 2 -->
	<!-- suites 0 -->
	<!-- pass 1 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 961.582665 -->
</testsuites>
