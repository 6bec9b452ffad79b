# shellcheck shell=bash
version() { echo "$(dpkg-query --show --showformat='${Version}' gotestsum), $(go env GOVERSION)"; }
run() {
    GOPROXY=off gotestsum --junitfile "$PINBOT_OUT/unit.xml" --rerun-fails=1 --packages ./... -- -count=1 -vet=off
}
