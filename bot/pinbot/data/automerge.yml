# Turns auto-merge off when a person pushes to pinbot's pull request. GitHub would leave it on.
# Require its job on the base, so that no faster check lets the commit merge first. Elsewhere it is skipped, and passes.
name: Guard auto-merge@@title@@

on:
  pull_request:
  merge_group:

permissions: {}

env:
  PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}@@env@@

jobs:
  disarm:
    name: Turn auto-merge off@@title@@
    if: >-
      github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, '@@branch@@')
    runs-on: ubuntu-24.04
    permissions: # GitHub asks for both
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          ref: ${{ github.event.pull_request.base.ref }}
      - uses: @@action@@
        with:
          command: disarm
          base: ${{ github.event.pull_request.base.ref }}
