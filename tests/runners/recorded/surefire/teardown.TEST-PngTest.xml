<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="PngTest" time="0.063" tests="7" errors="0" skipped="1" failures="1">
  <properties>
    <property name="basedir" value="/project"/>
    <property name="localRepository" value="/project/repository"/>
  </properties>
  <testcase name="flaky" classname="PngTest" time="0"/>
  <testcase name="noisy" classname="PngTest" time="0.006"/>
  <testcase name="opens" classname="PngTest" time="0"/>
  <testcase name="crashes" classname="PngTest" time="0"/>
  <testcase name="throwsUp" classname="PngTest" time="0"/>
  <testcase name="skipped" classname="PngTest" time="0">
    <skipped/>
  </testcase>
  <testcase name="PngTest" classname="PngTest" time="0.014">
    <failure message="Values should be different. Actual: teardown" type="java.lang.AssertionError">java.lang.AssertionError: Values should be different. Actual: teardown
	at PngTest.tearDown(PngTest.java:15)
</failure>
  </testcase>
</testsuite>