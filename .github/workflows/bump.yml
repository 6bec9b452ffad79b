# Written by pinbot (v1 bump d61e1714). Do not edit: `pinbot init --update` rewrites it.
name: Bump images
on:
  schedule:
    - cron: "17 2 * * *"
  push:
    branches: ["main"]
    paths: ["ci/docker-images.ini", "images/**"]
  workflow_dispatch:
    inputs:
      images:
        description: Names or globs (all, if empty)
      tag:
        description: Take this tag from staging, or "newest", and build nothing
      base:
        description: The base branch that this branch is, or is for (from the INI, if empty)
      force:
        description: Rebuild without the cache
        type: boolean
      retry:
        description: Include images that were declined
        type: boolean
      dry-run:
        type: boolean
  workflow_call:
    inputs:
      upgrade: # the calling file, which this run starts again for the next round
        type: string
concurrency: pinbot-${{ inputs.upgrade || 'bump' }}-${{ github.ref }}

jobs:
  plan:
    name: Plan
    runs-on: ubuntu-24.04
    permissions: &propose # the plan shows a lack of any before hours of building
      actions: write # starts other base branches' runs, and an upgrade's next round
      contents: write
      packages: write
      pull-requests: write
    outputs: &outputs
      plan: ${{ steps.pinbot.outputs.packed-plan }}
      matrix: ${{ steps.pinbot.outputs.jobs }}
      on-base: ${{ steps.pinbot.outputs.on-base }}
    steps: &steps
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./actions/prepare
        with:
          registry: ${{ vars.PINBOT_REGISTRY || format('ghcr.io/{0}', github.repository) }}
          user: ${{ vars.PINBOT_REGISTRY_USER || secrets.PINBOT_REGISTRY_USER }}
          password: ${{ secrets.PINBOT_REGISTRY_PASSWORD }}
          second-login: ${{ vars.PINBOT_SECOND_USER }}@${{ vars.PINBOT_SECOND_REGISTRY || 'docker.io' }}
          second-password: ${{ secrets.PINBOT_SECOND_PASSWORD }}
          submodules-token: ${{ secrets.PINBOT_SUBMODULES_TOKEN }}
        env:
          SET_BUILD_NETWORK: ${{ vars.BUILD_NETWORK || secrets.BUILD_NETWORK }}
          SET_DEBIAN_BASE: ${{ vars.DEBIAN_BASE || secrets.DEBIAN_BASE }}
          SET_SSL_CERT_FILE: ${{ vars.SSL_CERT_FILE || secrets.SSL_CERT_FILE }}
      - uses: ./.github/actions/pinbot-setup
      - id: pinbot
        uses: ./actions/bump # does the work of the job that it is in
        with:
          needs: ${{ toJSON(needs) }}
          workflow: ${{ inputs.upgrade || 'bump.yml' }}
          upgrade: ${{ !!inputs.upgrade }}
          app-client-id: ${{ vars.PINBOT_APP_CLIENT_ID }}
          app-private-key: ${{ secrets.PINBOT_APP_PRIVATE_KEY }}
          app-workflows: ${{ vars.PINBOT_APP_WORKFLOWS }}
          app-members: ${{ vars.PINBOT_APP_MEMBERS }}

  waves:
    needs: plan
    if: ${{ !cancelled() && needs.plan.outputs.matrix }}
    permissions:
      contents: read
      packages: write
    uses: ./.github/workflows/waves.yml
    with:
      plan: ${{ needs.plan.outputs.plan }}
      jobs: ${{ needs.plan.outputs.matrix }}
    secrets: inherit # zizmor: ignore[secrets-inherit] the workflow is in this repository

  propose: # also with nothing built: a pull request may need remaking, or closing
    name: Promote and propose
    needs: [plan, waves]
    if: ${{ !cancelled() && needs.plan.outputs.plan }}
    runs-on: ubuntu-24.04
    permissions: *propose
    outputs: *outputs
    steps: *steps
