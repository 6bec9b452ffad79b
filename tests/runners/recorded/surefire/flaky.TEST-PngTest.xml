<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="PngTest" time="0.025" tests="7" errors="0" skipped="1" failures="1">
  <properties>
    <property name="basedir" value="/project"/>
    <property name="localRepository" value="/project/repository"/>
  </properties>
  <testcase name="flaky" classname="PngTest" time="0.003">
    <flakyFailure type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError
	at PngTest.flaky(PngTest.java:13)
</stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="noisy" classname="PngTest" time="0.002"/>
  <testcase name="opens" classname="PngTest" time="0.001"/>
  <testcase name="crashes" classname="PngTest" time="0.001"/>
  <testcase name="throwsUp" classname="PngTest" time="0"/>
  <testcase name="skipped" classname="PngTest" time="0">
    <skipped/>
  </testcase>
</testsuite>