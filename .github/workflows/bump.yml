# Builds the CI images whose inputs changed, validates and promotes them, and proposes their pins.
# Run by hand on a branch that is no base, it pushes the pins to that branch instead.
#
# All of these are optional:
#   variable PINBOT_APP_CLIENT_ID, secret PINBOT_APP_PRIVATE_KEY   an App, whose pushes start your CI
#   variable PINBOT_APP_WORKFLOWS                                  `write`, if workflows hold copies of pins
#   variable PINBOT_APP_MEMBERS                                    `read`, if a team is to review
#   secret PINBOT_SUBMODULES_TOKEN                                 a token that can read private submodules
#   variable PINBOT_REGISTRY                                       another registry than the one below
#   variable PINBOT_REGISTRY_USER, secret PINBOT_REGISTRY_PASSWORD its login; ghcr.io needs none
#   variable PINBOT_SECOND_USER, secret PINBOT_SECOND_PASSWORD     a login for Docker Hub, or PINBOT_SECOND_REGISTRY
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
        type: string
      tag:
        description: Take this tag from staging, or "newest", and build nothing
        type: string
      base:
        description: The base that this branch is, or is for (from the INI, if empty)
        type: string
      force:
        description: Rebuild without the cache
        type: boolean
      retry:
        description: Include images that were declined
        type: boolean
      dry-run:
        description: Only show the plan
        type: boolean

permissions: {}

# A run waits for its branch's run in progress. Of several that wait, GitHub keeps the newest.
concurrency:
  group: pinbot-bump-${{ github.ref }}
  cancel-in-progress: false

env:
  # Jobs log in to its host. The INI can use it too, as ${PINBOT_REGISTRY}.
  PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || format('ghcr.io/{0}', github.repository) }}

jobs:
  plan:
    name: Plan
    runs-on: ubuntu-24.04
    permissions: # what proposing needs, so that a lack of it shows before hours of building
      contents: write
      packages: write
      pull-requests: write
    outputs:
      plan: ${{ steps.plan.outputs.plan }}
      matrix: ${{ !inputs.dry-run && steps.plan.outputs.quoted-matrix || '' }}
      on-base: ${{ steps.bases.outputs.on-base }}
      other-bases: ${{ steps.bases.outputs.other-bases }}
    steps:
      - &checkout
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # One by one, since actions/checkout would fail on any that the token cannot read.
      - &submodules
        name: Check out the submodules
        env:
          TOKEN: ${{ secrets.PINBOT_SUBMODULES_TOKEN || github.token }}
        run: |
          [ -f .gitmodules ] || exit 0
          login=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
          export GIT_TERMINAL_PROMPT=0 GIT_CONFIG_COUNT=2
          export GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" GIT_CONFIG_VALUE_0="Authorization: Basic $login"
          export GIT_CONFIG_KEY_1="url.$GITHUB_SERVER_URL/.insteadOf" GIT_CONFIG_VALUE_1="git@${GITHUB_SERVER_URL#*://}:"
          git submodule sync --recursive
          git config --file .gitmodules --null --get-regexp '\.path$' | while read -r _ && read -r -d '' path; do
            git submodule update --init --recursive --force --depth 1 -- "$path" </dev/null ||
              echo "::warning::a submodule is left out; if it is private, set the secret PINBOT_SUBMODULES_TOKEN"
          done
      - &login
        name: Log in to the registry
        env:
          LOGIN: ${{ vars.PINBOT_REGISTRY_USER || secrets.PINBOT_REGISTRY_USER || github.actor }}
          PASSWORD: ${{ secrets.PINBOT_REGISTRY_PASSWORD || startsWith(format('{0}/', env.PINBOT_REGISTRY), 'ghcr.io/') && github.token || '' }}
          SECOND_HOST: ${{ vars.PINBOT_SECOND_REGISTRY || 'docker.io' }}
          SECOND_LOGIN: ${{ vars.PINBOT_SECOND_USER }}
          SECOND_PASSWORD: ${{ secrets.PINBOT_SECOND_PASSWORD }}
        run: |
          if [ -n "$PASSWORD" ]; then
            printenv PASSWORD | docker login "${PINBOT_REGISTRY%%/*}" --username "$LOGIN" --password-stdin
          fi
          if [ -n "$SECOND_PASSWORD" ]; then
            printenv SECOND_PASSWORD | docker login "${SECOND_HOST%%/*}" --username "$SECOND_LOGIN" --password-stdin
          fi
      - id: app
        if: vars.PINBOT_APP_CLIENT_ID
        uses: &app-token actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with: &app
          client-id: ${{ vars.PINBOT_APP_CLIENT_ID }}
          private-key: ${{ secrets.PINBOT_APP_PRIVATE_KEY }}
          permission-contents: write
          permission-pull-requests: write
          permission-workflows: ${{ vars.PINBOT_APP_WORKFLOWS }}
          permission-members: ${{ vars.PINBOT_APP_MEMBERS }}
      - id: bases
        name: Find the bases
        if: github.event_name != 'push'
        uses: &pinbot ./
        with:
          command: bases
          base: ${{ inputs.base }}
      # With --changed, a moved base image is no reason to build an image that no change reaches.
      - id: plan
        name: Plan
        if: github.event_name != 'schedule' || steps.bases.outputs.on-base == 'true'
        uses: *pinbot
        with:
          command: >-
            plan ${{ !inputs.dry-run && '--check-access' || '' }}
            ${{ steps.bases.outputs.on-base == 'false' && '--here' || '' }}
            ${{ steps.bases.outputs.on-base != 'true' && !inputs.tag && !inputs.force && '--changed' || '' }}
            ${{ inputs.force && '--force' || '' }} ${{ inputs.retry && '--retry' || '' }}
          base: ${{ github.event_name == 'push' && github.ref_name || inputs.base }}
          names: ${{ inputs.images }}
          tag: ${{ inputs.tag }}
          token: ${{ steps.app.outputs.token || github.token }}

  # GitHub starts a scheduled run only on the default branch.
  other-bases:
    name: Start the other bases' runs
    needs: plan
    if: ${{ !cancelled() && github.event_name == 'schedule' && needs.plan.outputs.other-bases == 'true' }}
    runs-on: ubuntu-24.04
    permissions:
      actions: write # starts this workflow
      contents: read
    steps:
      - *checkout
      - *submodules
      - uses: *pinbot
        with:
          command: bases --dispatch bump.yml

  # Each wave is built on the one before. Every job goes on after a failure, for the images that passed.
  # The matrix comes as a quoted string: the runner would withhold plain JSON if a secret is JSON too.
  # GitHub adds a job's values to its name. An expression there would be shown as it is, for a wave that is skipped.
  wave-1:
    name: Build
    needs: plan
    if: ${{ !cancelled() && contains(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '""'), '"wave-1"') }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '"{}"')).wave-1 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380 # the job's token lasts a day
    permissions: &staging
      contents: read
      packages: write # images and evidence
    steps: &build
      - *checkout
      - *submodules
      - *login
      - &free-disk
        name: Free disk space
        if: runner.environment == 'github-hosted' && !env.ACT
        env:
          NEEDED_GB: ${{ matrix.disk }}
          # Tools that GitHub's image brings, and that no step here uses.
          UNUSED: >-
            /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift /opt/hostedtoolcache/CodeQL
        run: |
          if [ "${RUNNER_ENVIRONMENT:-}" != github-hosted ] || [ -n "${ACT:-}" ]; then exit 0; fi
          for folder in $UNUSED; do
            free=$(df --output=avail --block-size=GB . | tr -dc 0-9)
            if [ "$free" -ge "${NEEDED_GB:-0}" ]; then break; fi
            echo "$free GB are free, and $NEEDED_GB may be needed: removing $folder"
            sudo rm -rf "$folder"
          done
      - &emulation
        name: Install QEMU
        if: matrix.emulated
        run: sudo apt-get update && sudo apt-get install --yes qemu-user-static
      - name: Build
        uses: *pinbot
        with:
          command: build --platform ${{ matrix.platform }}
          names: ${{ matrix.images }}
          plan: ${{ needs.plan.outputs.plan }}
      - &validate
        name: Validate
        if: ${{ !cancelled() }}
        uses: *pinbot
        with:
          command: validate --platform ${{ matrix.platform }} --runner ${{ matrix.runner }}
          names: ${{ matrix.images }}
          plan: ${{ needs.plan.outputs.plan }}

  wave-2:
    name: Build children
    needs: [plan, wave-1]
    if: ${{ !cancelled() && contains(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '""'), '"wave-2"') }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '"{}"')).wave-2 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    permissions: *staging
    steps: *build

  wave-3:
    name: Build their children
    needs: [plan, wave-2]
    if: ${{ !cancelled() && contains(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '""'), '"wave-3"') }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '"{}"')).wave-3 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    permissions: *staging
    steps: *build

  wave-4:
    name: Build the last children
    needs: [plan, wave-3]
    if: ${{ !cancelled() && contains(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '""'), '"wave-4"') }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '"{}"')).wave-4 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    permissions: *staging
    steps: *build

  checks:
    name: Checks on other runners
    needs: [plan, wave-1, wave-2, wave-3, wave-4]
    if: ${{ !cancelled() && contains(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '""'), '"checks"') }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(needs.plan.result != 'skipped' && needs.plan.outputs.matrix || '"{}"')).checks || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    permissions: *staging
    steps:
      - *checkout
      - *submodules
      - *login
      - *free-disk
      - *emulation
      - *validate

  # It runs with nothing to build, too: a pull request may need remaking, or closing.
  propose:
    name: Promote and propose
    needs: [plan, wave-1, wave-2, wave-3, wave-4, checks]
    if: ${{ !cancelled() && needs.plan.outputs.plan && !inputs.dry-run }}
    runs-on: ubuntu-24.04
    permissions:
      checks: read # the staging branch's verdict
      statuses: read # the same, from Jenkins
      contents: write # the bot's branches, or the pins on this one
      packages: write # promotion
      pull-requests: write # the proposal
    steps:
      - *checkout
      - *submodules
      - *login
      - name: Wait for a turn on the staging branch # before the App's token is made, as that lasts an hour
        if: vars.PINBOT_APP_CLIENT_ID
        uses: *pinbot
        with:
          command: validate --await-turn
          plan: ${{ needs.plan.outputs.plan }}
      - id: app
        if: vars.PINBOT_APP_CLIENT_ID
        uses: *app-token
        with: *app
      - name: Wait for the staging branch
        uses: *pinbot
        with:
          command: validate --staging-only
          plan: ${{ needs.plan.outputs.plan }}
          push-token: ${{ steps.app.outputs.token }}
      - name: Promote
        if: ${{ !cancelled() }}
        uses: *pinbot
        with:
          command: promote
          plan: ${{ needs.plan.outputs.plan }}
      - id: fresh-app # the first token lasts an hour, and the wait may take five
        if: ${{ !cancelled() && vars.PINBOT_APP_CLIENT_ID }}
        uses: *app-token
        with: *app
      - name: Propose
        if: ${{ !cancelled() }}
        uses: *pinbot
        with:
          command: propose ${{ needs.plan.outputs.on-base == 'false' && '--here --push' || '' }}
          plan: ${{ needs.plan.outputs.plan }}
          token: ${{ steps.fresh-app.outputs.token || github.token }}
