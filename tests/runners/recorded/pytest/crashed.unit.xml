<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="0" skipped="2" tests="14" time="1.684" timestamp="2026-12-26T11:38:14.563217+00:00" hostname="host"><testcase classname="cases.TestPng" name="test_opens" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases.TestJpeg" name="test_opens" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_device" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_noisy" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------
#x1B[31mred#x1B[0m #x00#x08 #xFFFE ]]&gt; &amp; &lt;

</system-out></testcase><testcase classname="cases" name="test_text[&lt;a &amp; b&gt;]" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_text[\xe9]" time="0.003"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_widths" time="0.003"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_skipped" time="0.001"><skipped type="pytest.skip" message="unconditional skip">/project/cases.py:45: unconditional skip</skipped><system-out>--------------------------------- Captured Out ---------------------------------

</system-out><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_expected" time="0.001"><skipped type="pytest.xfail" message="" /><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_flaky" time="0.002"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase time="0.000" /><testcase classname="cases" name="test_crashes" time="0.000"><error message="failed on setup with &quot;worker 'gw1' crashed while running 'cases.py::test_crashes'&quot;">worker 'gw1' crashed while running 'cases.py::test_crashes'</error></testcase></testsuite></testsuites>