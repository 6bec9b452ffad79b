<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="JpegTest" time="0.183" tests="2" errors="0" skipped="0" failures="0">
  <properties>
    <property name="basedir" value="/project"/>
    <property name="localRepository" value="/project/repository"/>
  </properties>
  <testcase name="opens[java.lang.Object@66d2e7d9]" classname="JpegTest" time="0.009"/>
  <testcase name="opens[plain]" classname="JpegTest" time="0"/>
</testsuite>