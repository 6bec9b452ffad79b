# shellcheck shell=bash
# Offline, with Debian's own repository of Maven artifacts.
version() { dpkg-query --show --showformat='${Version}' libsurefire-java; }
build() {
    cp -rs /usr/share/maven-repo repository
    javac -cp /usr/share/java/junit4.jar -d target/test-classes src/test/java/*.java
}
run() {
    local code=0
    MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn --offline --batch-mode -Dmaven.repo.local=repository \
        -Dsurefire.rerunFailingTestsCount=1 org.apache.maven.plugins:maven-surefire-plugin:test || code=$?
    cp target/surefire-reports/*.xml "$PINBOT_OUT"
    return $code
}
