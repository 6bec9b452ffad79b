# shellcheck shell=bash
version() { tox --version | grep -oE '^[0-9.]+'; }
run() { tox; }
