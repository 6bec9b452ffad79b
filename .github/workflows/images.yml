# Builds and validates the CI images that a pull request changes. It promotes and proposes nothing.
#
# To run your own jobs in those images, call it from your CI, and delete `pull_request` and `merge_group` below:
#
#   jobs:
#     images:
#       uses: ./.github/workflows/images.yml
#       permissions: { contents: read, packages: write, pull-requests: read }
#       secrets:
#         PINBOT_REGISTRY_PASSWORD: ${{ secrets.PINBOT_REGISTRY_PASSWORD }}
#     test:
#       needs: images
#       if: ${{ !cancelled() }} # a job that is skipped would satisfy a required check
#       runs-on: ubuntu-24.04
#       container: ${{ fromJSON(needs.images.outputs.images).ci_cpu }}
#       steps:
#         - if: needs.images.result != 'success'
#           run: exit 1
name: Images

on:
  pull_request:
  merge_group:
  workflow_call:
    secrets:
      PINBOT_REGISTRY_USER:
        required: false
      PINBOT_REGISTRY_PASSWORD:
        required: false
      PINBOT_SECOND_PASSWORD:
        required: false
      PINBOT_SUBMODULES_TOKEN:
        required: false
    outputs:
      images:
        description: A JSON object with the reference of each image
        # One of these jobs has it. Under act, the output of a job that was skipped is not empty.
        value: >-
          ${{ fromJSON(
          startsWith(jobs.collect.outputs.images, '"') && jobs.collect.outputs.images ||
          startsWith(jobs.plan.outputs.images, '"') && jobs.plan.outputs.images ||
          startsWith(jobs.fork.outputs.images, '"') && jobs.fork.outputs.images || '""') }}

permissions: {}

# A pull request's run waits for the one in progress, and then finds its builds in staging.
concurrency:
  group: pinbot-images-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: false

env:
  # Jobs log in to its host. The INI can use it too, as ${PINBOT_REGISTRY}.
  PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || format('ghcr.io/{0}', github.repository) }}

jobs:
  plan:
    name: Plan
    if: >-
      !github.event.pull_request ||
      github.event.pull_request.head.repo.full_name == github.repository &&
      github.event.pull_request.user.login != 'dependabot[bot]'
    runs-on: ubuntu-24.04
    permissions: &read
      contents: read
      packages: read # the images, if they are private
      pull-requests: read # the pins that are proposed
    outputs:
      plan: ${{ steps.plan.outputs.plan }}
      matrix: ${{ steps.plan.outputs.quoted-matrix }}
      changed: ${{ steps.plan.outputs.changed }}
      images: ${{ steps.list.outputs.quoted-pins || steps.built.outputs.quoted-pins }}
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
      - id: plan
        name: Plan
        if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
        uses: &pinbot ./
        with:
          command: plan --changed
      - id: list
        name: List the images
        if: steps.plan.outputs.changed == 'false'
        uses: *pinbot
        with:
          command: list --candidate
      # On other events, such as a push to a base, building is left to the bump.
      - id: built
        name: List the images that are built
        if: steps.plan.outcome == 'skipped'
        uses: *pinbot
        with:
          command: list --candidate --or-pin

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

  collect:
    name: Collect the evidence
    needs: [plan, wave-1, wave-2, wave-3, wave-4, checks]
    if: ${{ !cancelled() && needs.plan.outputs.changed == 'true' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write # the index that joins an image's platforms
      pull-requests: read # the pins that are proposed
    outputs:
      images: ${{ steps.list.outputs.quoted-pins }}
    steps:
      - *checkout
      - *submodules
      - *login
      - name: Collect
        uses: *pinbot
        with:
          command: validate --collect
          plan: ${{ needs.plan.outputs.plan }}
      - id: list
        name: List the images
        uses: *pinbot
        with:
          command: list --candidate

  # For forks and Dependabot. These jobs get no secret, can write nothing, and name their own runners.
  # What they build stays on the runner, so your jobs get the pin of an image that a fork changes.
  fork:
    name: Plan for a fork
    if: >-
      github.event.pull_request && (
      github.event.pull_request.head.repo.full_name != github.repository ||
      github.event.pull_request.user.login == 'dependabot[bot]')
    runs-on: ubuntu-24.04
    permissions: *read
    outputs:
      platforms: ${{ steps.try.outputs.platforms }}
      disk: ${{ steps.try.outputs.disk }}
      images: ${{ steps.list.outputs.quoted-pins }}
    steps:
      - &whole-checkout
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0 # `try` fetches nothing, and may need the commit that last moved a pin
      - &public-submodules
        name: Check out the submodules
        env:
          TOKEN: ${{ github.token }}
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
      - &read-only-login
        name: Log in to ghcr.io, to read
        if: startsWith(format('{0}/', env.PINBOT_REGISTRY), 'ghcr.io/')
        env:
          PASSWORD: ${{ github.token }}
        run: printenv PASSWORD | docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
      - id: try
        name: Plan
        uses: *pinbot
        with:
          command: try --dry-run
      - id: list
        name: List the images that are built
        uses: *pinbot
        with:
          command: list --candidate --or-pin

  try-amd64:
    name: Try (linux/amd64)
    needs: fork
    if: contains(needs.fork.outputs.platforms, '"linux/amd64"')
    runs-on: ubuntu-24.04
    permissions: *read
    steps:
      - *whole-checkout
      - *public-submodules
      - *read-only-login
      - &free-disk-to-try
        name: Free disk space
        if: runner.environment == 'github-hosted' && !env.ACT
        env:
          NEEDED_GB: ${{ needs.fork.outputs.disk }}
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
      - uses: *pinbot
        with:
          command: try --platform linux/amd64

  try-arm64:
    name: Try (linux/arm64)
    needs: fork
    if: contains(needs.fork.outputs.platforms, '"linux/arm64"')
    runs-on: ubuntu-24.04-arm
    permissions: *read
    steps:
      - *whole-checkout
      - *public-submodules
      - *read-only-login
      - *free-disk-to-try
      - uses: *pinbot
        with:
          command: try --platform linux/arm64
