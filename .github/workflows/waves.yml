# Written by pinbot (v1 waves 7325d281). Do not edit: `pinbot init --update` rewrites it.
name: Waves
on:
  workflow_call:
    inputs:
      plan:
        type: string
      jobs: # of each wave that has any, as JSON in a JSON string, which the runner does not take for a secret
        type: string

jobs: # each goes on after a failure, for the images that passed
  wave-1:
    name: Build
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-1 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-1 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380 # the job's token lasts a day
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
      - uses: ./actions/wave # builds and validates what the matrix names
        with:
          plan: ${{ inputs.plan }}
          job: ${{ toJSON(matrix) }}

  wave-2:
    name: Build children
    needs: wave-1
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-2 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-2 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps

  wave-3:
    name: Build their children
    needs: wave-2
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-3 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-3 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps

  wave-4:
    name: Build the last children
    needs: wave-3
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-4 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-4 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps

  checks:
    name: Checks on other runners
    needs: wave-4
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).checks }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).checks || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps
