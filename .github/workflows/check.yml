# Audits the pins of each pull request. It has no secrets and can write nothing, so it is safe for forks.
name: Check pins

on:
  pull_request:
  merge_group: # a merge queue would wait for ever for a required check that does not run in it

permissions: {}

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Check pins
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
      packages: read # the pinned images, if they are private
    env:
      PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || format('ghcr.io/{0}', github.repository) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 2 # HEAD is the merge, and its first parent the base
      - name: Log in to the registry
        if: startsWith(env.PINBOT_REGISTRY, 'ghcr.io/')
        env:
          PASSWORD: ${{ github.token }}
        run: printenv PASSWORD | docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
      - uses: ./
        with:
          command: check --against HEAD^1
