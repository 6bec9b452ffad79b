# Written by pinbot (v1 images f809f0b4). Do not edit: `pinbot init --update` rewrites it.
name: Images
on:
  pull_request:
  merge_group:
  workflow_call:
    secrets:
      PINBOT_REGISTRY_USER:
      PINBOT_REGISTRY_PASSWORD:
      PINBOT_SECOND_PASSWORD:
      PINBOT_SUBMODULES_TOKEN:
      BUILD_NETWORK:
      DEBIAN_BASE:
      SSL_CERT_FILE:
    outputs:
      images: # a JSON object with the reference of each image. Under act, a skipped job's output is not empty
        value: ${{ fromJSON(startsWith(jobs.collect.outputs.images, '"') && jobs.collect.outputs.images ||
          startsWith(jobs.plan.outputs.images, '"') && jobs.plan.outputs.images ||
          startsWith(jobs.fork.outputs.images, '"') && jobs.fork.outputs.images || '""') }}
concurrency: pinbot-images-${{ github.event.pull_request.number || github.run_id }}

jobs:
  plan:
    name: Plan
    if: github.event.pull_request.head.repo.full_name == github.repository &&
      github.event.pull_request.user.login != 'dependabot[bot]' || !github.event.pull_request
    runs-on: ubuntu-24.04
    permissions: &read
      contents: read
      packages: read
      pull-requests: read
    outputs: &outputs
      plan: ${{ steps.pinbot.outputs.packed-plan }}
      matrix: ${{ steps.pinbot.outputs.jobs }}
      images: ${{ steps.pinbot.outputs.images }}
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
      - &work
        id: pinbot
        uses: ./actions/images # does the work of the job that it is in
        with:
          needs: ${{ toJSON(needs) }}

  waves:
    needs: plan
    if: ${{ !cancelled() && needs.plan.result != 'skipped' && needs.plan.outputs.matrix }}
    permissions: &write
      contents: read
      packages: write
      pull-requests: read
    uses: ./.github/workflows/waves.yml
    with:
      plan: ${{ needs.plan.outputs.plan }}
      jobs: ${{ needs.plan.outputs.matrix }}
    secrets: inherit # zizmor: ignore[secrets-inherit] the workflow is in this repository

  collect:
    name: Collect the evidence
    needs: [plan, waves]
    if: ${{ !cancelled() && needs.plan.result != 'skipped' && needs.plan.outputs.matrix }}
    runs-on: ubuntu-24.04
    permissions: *write
    outputs: *outputs
    steps: *steps

  fork: # and Dependabot. From here on, jobs get no secret, can write nothing, and name their own runners
    name: Plan for a fork
    if: github.event.pull_request && (github.event.pull_request.head.repo.full_name != github.repository ||
      github.event.pull_request.user.login == 'dependabot[bot]')
    runs-on: ubuntu-24.04
    permissions: *read
    outputs: *outputs
    steps: &fork
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0 # `try` fetches nothing, and may need the commit that last moved a pin
      - uses: ./actions/prepare
        with:
          registry: ${{ vars.PINBOT_REGISTRY || format('ghcr.io/{0}', github.repository) }}
          login: token
        env:
          SET_BUILD_NETWORK: ${{ vars.BUILD_NETWORK }}
          SET_DEBIAN_BASE: ${{ vars.DEBIAN_BASE }}
          SET_SSL_CERT_FILE: ${{ vars.SSL_CERT_FILE }}
      - uses: ./.github/actions/pinbot-setup
      - *work

  try-amd64:
    name: Try (linux/amd64)
    needs: fork
    if: contains(needs.fork.outputs.matrix, '"linux/amd64"')
    runs-on: ubuntu-24.04
    permissions: *read
    steps: *fork

  try-arm64:
    name: Try (linux/arm64)
    needs: fork
    if: contains(needs.fork.outputs.matrix, '"linux/arm64"')
    runs-on: ubuntu-24.04-arm
    permissions: *read
    steps: *fork
