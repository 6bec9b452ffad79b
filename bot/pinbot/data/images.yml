# Builds and validates the CI images that a pull request changes. It promotes and proposes nothing.
#
# To run your own jobs in those images, call it from your CI, and delete `pull_request` and `merge_group` below:
#
#   jobs:
#     images:
#       uses: ./.github/workflows/@@stem@@.yml
#       permissions: { contents: read, packages: write, pull-requests: read }
#       secrets:
#         PINBOT_REGISTRY_PASSWORD: ${{ secrets.PINBOT_REGISTRY_PASSWORD }}
#     test:
#       needs: images
#       if: ${{ !cancelled() }} # a job that is skipped would satisfy a required check
#       runs-on: ubuntu-24.04
#       container: ${{ fromJSON(needs.images.outputs.images).@@example@@ }}
#       steps:
#         - if: needs.images.result != 'success'
#           run: exit 1
name: Images@@title@@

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
  group: pinbot-@@stem@@-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: false

env:
  # Jobs log in to its host. The INI can use it too, as ${PINBOT_REGISTRY}.
  PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}@@env@@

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
@@checkout.yml@@
      - id: plan
        name: Plan
        if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
        uses: &pinbot @@action@@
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

@@waves.yml@@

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
@@submodules.yml@@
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
@@free-disk.yml@@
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
