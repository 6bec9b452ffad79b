<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="7" skipped="2" tests="17" time="1.043" timestamp="2026-12-26T11:38:09.124910+00:00" hostname="host"><testcase classname="cases.TestPng" name="test_opens" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases.TestPng" name="test_opens" time="0.001"><failure message="AssertionError: assert 'red' != 'red'">E   AssertionError: assert 'red' != 'red'</failure><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases.TestJpeg" name="test_opens" time="0.000"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_device" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_device" time="0.001"><error message="failed on setup with &quot;AssertionError: assert 'red' != 'red'&quot;">E   AssertionError: assert 'red' != 'red'</error><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_noisy" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------
#x1B[31mred#x1B[0m #x00#x08 #xFFFE ]]&gt; &amp; &lt;

</system-out></testcase><testcase classname="cases" name="test_text[&lt;a &amp; b&gt;]" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_text[&lt;a &amp; b&gt;]" time="0.001"><failure message="AssertionError: assert ('red' != 'red' or '&lt;a &amp; b&gt;' == 'é'&#10;  &#10;  - é&#10;  + &lt;a &amp; b&gt;)">E   AssertionError: assert ('red' != 'red' or '&lt;a &amp; b&gt;' == 'é'
      
      - é
      + &lt;a &amp; b&gt;)</failure><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_text[\xe9]" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_widths" time="0.009"><failure message="AssertionError: assert ('red' != 'red' or 16 == 8)">E   AssertionError: assert ('red' != 'red' or 16 == 8)</failure><failure message="AssertionError: assert ('red' != 'red' or 32 == 8)">E   AssertionError: assert ('red' != 'red' or 32 == 8)</failure><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_widths" time="0.009"><failure message="AssertionError: assert ('red' != 'red' or 16 == 8)">E   AssertionError: assert ('red' != 'red' or 16 == 8)</failure><failure message="AssertionError: assert ('red' != 'red' or 32 == 8)">E   AssertionError: assert ('red' != 'red' or 32 == 8)</failure><failure message="contains 2 failed subtests">contains 2 failed subtests</failure><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_skipped" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/project/cases.py:45: unconditional skip</skipped><system-out>--------------------------------- Captured Out ---------------------------------

</system-out><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_expected" time="0.000"><skipped type="pytest.xfail" message="" /><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_flaky" time="0.001"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase><testcase classname="cases" name="test_crashes" time="0.000"><system-out>--------------------------------- Captured Out ---------------------------------

</system-out></testcase></testsuite></testsuites>