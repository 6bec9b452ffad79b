# What pinbot at 29c9a11 wrote. Made by tests/released/record.py; do not edit.
flags:
  -h: switch
  --help: switch
  -f: value
  --file: value
  --version: switch
commands:
  get:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --at: value
  list:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --json: switch
    --env: switch
  set:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --copies: switch
    --offline: switch
  status:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --json: switch
  check:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --offline: switch
    --against: value
    --json: switch
  history:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --json: switch
  diff:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --all: switch
    --json: switch
  run:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --candidate: switch
    --tag: value
    --check: value
    --platform: value
  resolve:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --base-dir: value
    --lookup-only: value
  plan:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --tag: value
    --force: switch
    --retry: switch
    --json: switch
    --check-access: switch
  bump:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --tag: value
    --force: switch
    --plan: value
    --retry: switch
    --json: switch
    --jobs: value
    --dry-run: switch
  build:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --tag: value
    --force: switch
    --plan: value
    --retry: switch
    --json: switch
    --platform: value
    --jobs: value
  validate:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --tag: value
    --force: switch
    --plan: value
    --retry: switch
    --json: switch
    --platform: value
    --jobs: value
    --runner: value
    --staging-only: switch
  promote:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --tag: value
    --force: switch
    --plan: value
    --retry: switch
    --json: switch
  propose:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --tag: value
    --force: switch
    --plan: value
    --retry: switch
    --json: switch
  rollback:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --to: value
    --json: switch
  init:
    -h: switch
    --help: switch
    -f: value
    --file: value
    --staging: value
    --production: value
    --workflow: switch
    --action: value
  completion:
    -h: switch
    --help: switch
    -f: value
    --file: value
action:
  inputs:
    command:
      required: true
      default: ''
    names:
      required: false
      default: ''
    tag:
      required: false
      default: ''
    file:
      required: false
      default: ''
    plan:
      required: false
      default: ''
    token:
      required: false
      default: ${{ github.token }}
    push-token:
      required: false
      default: ''
  outputs:
  - ref
  - pins
  - plan
  - matrix
  - changed
  - pull-request-url
every key:
  list:
    ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20260101-060000-9d732d0fa
    ci_lint: 127.0.0.1:29011/acme/ci-lint:20260101-060000-9d732d0fa
    ci_old: 127.0.0.1:29011/acme/ci-old@sha256:1111111111111111111111111111111111111111111111111111111111111111
    ci_gpu_cu124_py3.12: null
    ci_arm: 127.0.0.1:29011/acme/ci-arm:1.0@sha256:2222222222222222222222222222222222222222222222222222222222222222
    ci_gpu_cu130_py3.12: null
    ci_gpu_cu130_py3.13: null
  env:
  - CI_CPU=127.0.0.1:29011/acme/ci-cpu:20260101-060000-9d732d0fa
  - CI_LINT=127.0.0.1:29011/acme/ci-lint:20260101-060000-9d732d0fa
  - CI_OLD=127.0.0.1:29011/acme/ci-old@sha256:1111111111111111111111111111111111111111111111111111111111111111
  - CI_ARM=127.0.0.1:29011/acme/ci-arm:1.0@sha256:2222222222222222222222222222222222222222222222222222222222222222
  errors: []
