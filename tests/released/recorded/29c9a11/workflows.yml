# What pinbot at 29c9a11 wrote. Made by tests/released/record.py; do not edit.
bump.yml: |
  # Builds the CI images whose inputs changed, validates and promotes them, and proposes their pins.
  #
  # All of these are optional:
  #   variable PINBOT_APP_CLIENT_ID, secret PINBOT_APP_PRIVATE_KEY   an App, whose pushes start your CI
  #   variable PINBOT_APP_WORKFLOWS                                  `write`, if workflows hold copies of pins
  #   variable PINBOT_REGISTRY                                       another registry than the one below
  #   secrets PINBOT_REGISTRY_USER, PINBOT_REGISTRY_PASSWORD         its login; ghcr.io needs none
  name: Bump images

  on:
    schedule:
      - cron: "17 2 * * *"
    push:
      branches: ["main"]
      paths: ["ci/docker-images.ini", "docker/**"]
    workflow_dispatch:
      inputs:
        images:
          description: Names or globs (all, if empty)
          type: string
        tag:
          description: Take this tag from staging, or "newest", and build nothing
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

  # A run waits for the one in progress. Of several that wait, GitHub keeps the newest, unless you add `queue: max`.
  concurrency:
    group: pinbot-bump
    cancel-in-progress: false

  env:
    # Jobs log in to its host. The INI can use it too, as ${PINBOT_REGISTRY}.
    PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || 'localhost' }}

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
        matrix: ${{ !inputs.dry-run && steps.plan.outputs.matrix || '{}' }}
      steps:
        - &checkout
          uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
          with:
            persist-credentials: false
            submodules: recursive
        - &login
          name: Log in to the registry
          env:
            LOGIN: ${{ secrets.PINBOT_REGISTRY_USER || github.actor }}
            PASSWORD: ${{ secrets.PINBOT_REGISTRY_PASSWORD || startsWith(env.PINBOT_REGISTRY, 'ghcr.io/') && github.token || '' }}
          run: |
            if [ -n "$PASSWORD" ]; then
              printenv PASSWORD | docker login "${PINBOT_REGISTRY%%/*}" --username "$LOGIN" --password-stdin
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
        - id: plan
          name: Plan
          uses: &pinbot acme/pinbot@0123abc
          with:
            command: >-
              plan ${{ !inputs.dry-run && '--check-access' || '' }}
              ${{ inputs.force && '--force' || '' }} ${{ inputs.retry && '--retry' || '' }}
            names: ${{ inputs.images }}
            tag: ${{ inputs.tag }}
            token: ${{ steps.app.outputs.token || github.token }}

    # Each wave is built on the one before. Every job goes on after a failure, for the images that passed.
    wave-1:
      name: ${{ matrix.name || 'Build' }}
      needs: plan
      if: ${{ !cancelled() && contains(needs.plan.outputs.matrix, '"wave-1"') }}
      strategy:
        fail-fast: false
        matrix:
          include: ${{ fromJSON(needs.plan.outputs.matrix || '{}').wave-1 || fromJSON('[{}]') }}
      runs-on: ${{ matrix.runs-on }}
      timeout-minutes: 1380 # the job's token lasts a day
      permissions: &staging
        contents: read
        packages: write # images and evidence
      steps: &build
        - *checkout
        - *login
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
      name: ${{ matrix.name || 'Build children' }}
      needs: [plan, wave-1]
      if: ${{ !cancelled() && contains(needs.plan.outputs.matrix, '"wave-2"') }}
      strategy:
        fail-fast: false
        matrix:
          include: ${{ fromJSON(needs.plan.outputs.matrix || '{}').wave-2 || fromJSON('[{}]') }}
      runs-on: ${{ matrix.runs-on }}
      timeout-minutes: 1380
      permissions: *staging
      steps: *build

    wave-3:
      name: ${{ matrix.name || 'Build their children' }}
      needs: [plan, wave-2]
      if: ${{ !cancelled() && contains(needs.plan.outputs.matrix, '"wave-3"') }}
      strategy:
        fail-fast: false
        matrix:
          include: ${{ fromJSON(needs.plan.outputs.matrix || '{}').wave-3 || fromJSON('[{}]') }}
      runs-on: ${{ matrix.runs-on }}
      timeout-minutes: 1380
      permissions: *staging
      steps: *build

    wave-4:
      name: ${{ matrix.name || 'Build the last children' }}
      needs: [plan, wave-3]
      if: ${{ !cancelled() && contains(needs.plan.outputs.matrix, '"wave-4"') }}
      strategy:
        fail-fast: false
        matrix:
          include: ${{ fromJSON(needs.plan.outputs.matrix || '{}').wave-4 || fromJSON('[{}]') }}
      runs-on: ${{ matrix.runs-on }}
      timeout-minutes: 1380
      permissions: *staging
      steps: *build

    checks:
      name: ${{ matrix.name || 'Checks on other runners' }}
      needs: [plan, wave-1, wave-2, wave-3, wave-4]
      if: ${{ !cancelled() && contains(needs.plan.outputs.matrix, '"checks"') }}
      strategy:
        fail-fast: false
        matrix:
          include: ${{ fromJSON(needs.plan.outputs.matrix || '{}').checks || fromJSON('[{}]') }}
      runs-on: ${{ matrix.runs-on }}
      timeout-minutes: 1380
      permissions: *staging
      steps:
        - *checkout
        - *login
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
        contents: write # the bot's branches
        packages: write # promotion
        pull-requests: write # the proposal
      steps:
        - *checkout
        - *login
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
            command: propose
            plan: ${{ needs.plan.outputs.plan }}
            token: ${{ steps.fresh-app.outputs.token || github.token }}
