# shellcheck shell=bash
modules=$(dirname "$(command -v jest)")/../lib/node_modules
version() { echo "$(jest --version), jest-junit $(node -p "require('$modules/jest-junit/package.json').version")"; }
run() {
    JEST_JUNIT_OUTPUT_DIR=$PINBOT_OUT \
        jest --config='{"transform": {}}' --runInBand --noStackTrace --reporters="$modules/jest-junit"
}
