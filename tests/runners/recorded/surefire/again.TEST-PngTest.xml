<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="PngTest" time="0.056" tests="8" errors="2" skipped="1" failures="2">
  <properties>
    <property name="basedir" value="/project"/>
    <property name="localRepository" value="/project/repository"/>
  </properties>
  <testcase name="flaky" classname="PngTest" time="0"/>
  <testcase name="noisy" classname="PngTest" time="0"/>
  <testcase name="opens" classname="PngTest" time="0.011">
    <failure message="Values should be different. Actual: red" type="java.lang.AssertionError">java.lang.AssertionError: Values should be different. Actual: red
	at PngTest.opens(PngTest.java:9)
</failure>
    <rerunFailure message="Values should be different. Actual: red" type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError: Values should be different. Actual: red
	at PngTest.opens(PngTest.java:9)
</stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="crashes" classname="PngTest" time="0.001"/>
  <testcase name="throwsUp" classname="PngTest" time="0.017">
    <error type="java.lang.IllegalStateException">java.lang.IllegalStateException
	at PngTest.throwsUp(PngTest.java:10)
</error>
    <rerunError type="java.lang.IllegalStateException">
      <stackTrace>java.lang.IllegalStateException
	at PngTest.throwsUp(PngTest.java:10)
</stackTrace>
    </rerunError>
  </testcase>
  <testcase name="skipped" classname="PngTest" time="0">
    <skipped/>
  </testcase>
</testsuite>