<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="JpegTest" time="0.3" tests="3" errors="0" skipped="0" failures="2">
  <properties>
    <property name="basedir" value="/project"/>
    <property name="localRepository" value="/project/repository"/>
  </properties>
  <testcase name="opens[java.lang.Object@96532d6]" classname="JpegTest" time="0.006"/>
  <testcase name="opens[plain]" classname="JpegTest" time="0.014">
    <failure type="java.lang.AssertionError">java.lang.AssertionError
	at JpegTest.opens(JpegTest.java:16)
</failure>
    <rerunFailure type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError
	at JpegTest.opens(JpegTest.java:16)
</stackTrace>
    </rerunFailure>
  </testcase>
</testsuite>