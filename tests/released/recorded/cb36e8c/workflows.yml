# What pinbot at cb36e8c wrote. Made by tests/released/record.py; do not edit.
bump.yml: |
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
      paths: ["ci/docker-images.ini", "docker/**"]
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
        matrix: ${{ !inputs.dry-run && steps.plan.outputs.quoted-matrix || '' }}
        on-base: ${{ steps.bases.outputs.on-base }}
        other-bases: ${{ steps.bases.outputs.other-bases }}
        error: ${{ steps.plan.outputs.error || steps.bases.outputs.error }}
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
        - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
        - id: app
          if: vars.PINBOT_APP_CLIENT_ID
          uses: &app-token actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
          with: &app
            client-id: ${{ vars.PINBOT_APP_CLIENT_ID }}
            private-key: ${{ secrets.PINBOT_APP_PRIVATE_KEY }}
            permission-contents: write
            permission-pull-requests: write
            permission-issues: write
            permission-workflows: ${{ vars.PINBOT_APP_WORKFLOWS }}
            permission-members: ${{ vars.PINBOT_APP_MEMBERS }}
        - id: bases
          name: Find the bases
          if: github.event_name != 'push'
          uses: &pinbot acme/pinbot@0123abc
          with:
            command: bases
            base: ${{ inputs.base }}
        # With --changed, a moved base image is no reason to build, so a pull request's own build is promoted.
        - id: plan
          name: Plan
          if: github.event_name != 'schedule' || steps.bases.outputs.on-base == 'true'
          uses: *pinbot
          env:
            COSIGN_PASSWORD: ${{ secrets.COSIGN_PASSWORD }}
            SIGNER: ${{ secrets.SIGNER }}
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
    wave-1:
      name: ${{ matrix.name || 'Build' }}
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
      name: ${{ matrix.name || 'Build children' }}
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
      name: ${{ matrix.name || 'Build their children' }}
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
      name: ${{ matrix.name || 'Build the last children' }}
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
      name: ${{ matrix.name || 'Checks on other runners' }}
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
        issues: write # the alert
      outputs:
        alerted: ${{ steps.propose.outputs.alerted }}
        error: ${{ steps.propose.outputs.error }}
      steps:
        - *checkout
        - *submodules
        - *login
        - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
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
          env:
            COSIGN_PASSWORD: ${{ secrets.COSIGN_PASSWORD }}
            SIGNER: ${{ secrets.SIGNER }}
          with:
            command: promote
            plan: ${{ needs.plan.outputs.plan }}
        - id: fresh-app # the first token lasts an hour, and the wait may take five
          if: ${{ !cancelled() && vars.PINBOT_APP_CLIENT_ID }}
          uses: *app-token
          with: *app
        - name: Propose
          id: propose
          if: ${{ !cancelled() }}
          uses: *pinbot
          with:
            command: propose ${{ needs.plan.outputs.on-base == 'false' && '--here --push' || '' }}
            plan: ${{ needs.plan.outputs.plan }}
            token: ${{ steps.fresh-app.outputs.token || github.token }}

    # For what the job above could not report. It needs no submodule, registry or App, as those may be what failed.
    # Whoever starts a run by hand sees it fail; the nightly run starts other bases' with `base`.
    alert:
      name: Raise the alert
      needs: [plan, propose]
      if: >-
        ${{ !cancelled() && !inputs.dry-run && needs.propose.outputs.alerted != 'true'
        && (needs.plan.result != 'success' || needs.propose.result == 'failure' || needs.propose.result == 'cancelled')
        && (github.event_name != 'workflow_dispatch' || inputs.base == github.ref_name) }}
      runs-on: ubuntu-24.04
      permissions:
        contents: read
        issues: write # the alert
      steps:
        - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
          with:
            persist-credentials: false
        - uses: *pinbot
          with:
            command: alert
            base: ${{ github.ref_name }}
            reason: ${{ needs.plan.outputs.error || needs.propose.result == 'failure' && needs.propose.outputs.error || '' }}
upgrade.yml: |
  # Looks for newer versions of base images and of CUDA, and proposes those that build and pass.
  # It takes the same variables and secrets as the workflow for bumps.
  name: Upgrade images

  on:
    schedule:
      - cron: "43 4 * * 1"
    workflow_dispatch:
      inputs:
        images:
          description: Names or globs (all, if empty)
          type: string
        level:
          description: How far to go
          type: choice
          options: [patch, minor, major]
          default: patch
        base:
          description: The base that this branch is (from the INI, if empty)
          type: string
        skip:
          description: Upgrades to leave out, by their ids
          type: string
        retry:
          description: Include versions that were declined
          type: boolean
        dry-run:
          description: Only show what exists
          type: boolean

  permissions: {}

  concurrency:
    group: pinbot-upgrade-${{ github.ref }}
    cancel-in-progress: false

  env:
    PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || 'localhost' }}
    UPGRADE_FLAGS: --level ${{ inputs.level || 'patch' }} --skip '${{ inputs.skip }}' ${{ inputs.retry && '--retry' || '' }}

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
        - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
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
          uses: &pinbot acme/pinbot@0123abc
          with:
            command: bases
            base: ${{ inputs.base }}
        - name: Require a base
          if: github.event_name != 'schedule' && steps.bases.outputs.on-base != 'true'
          run: echo "::error::Upgrades are for base branches, and this is none" && exit 1
        - id: plan
          name: Plan
          if: steps.bases.outputs.on-base == 'true'
          uses: *pinbot
          env:
            COSIGN_PASSWORD: ${{ secrets.COSIGN_PASSWORD }}
            SIGNER: ${{ secrets.SIGNER }}
          with:
            command: upgrade --dry-run ${{ !inputs.dry-run && '--check-access' || '' }} ${{ env.UPGRADE_FLAGS }}
            base: ${{ inputs.base }}
            names: ${{ inputs.images }}
            token: ${{ steps.app.outputs.token || github.token }}

    # Each wave is built on the one before. Every job goes on after a failure, for the images that passed.
    # The matrix comes as a quoted string: the runner would withhold plain JSON if a secret is JSON too.
    wave-1:
      name: ${{ matrix.name || 'Build' }}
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
      name: ${{ matrix.name || 'Build children' }}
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
      name: ${{ matrix.name || 'Build their children' }}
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
      name: ${{ matrix.name || 'Build the last children' }}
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
      name: ${{ matrix.name || 'Checks on other runners' }}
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
        - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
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
          env:
            COSIGN_PASSWORD: ${{ secrets.COSIGN_PASSWORD }}
            SIGNER: ${{ secrets.SIGNER }}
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

    # A run is one round. Upgrades that share an image, and what is left to try after a failure, come in the next.
    next:
      name: Start the next round, and the other bases' runs
      needs: [plan, propose]
      if: ${{ !cancelled() && !inputs.dry-run }}
      runs-on: ubuntu-24.04
      permissions:
        actions: write # starts this workflow
        contents: read
      steps:
        - *checkout
        - *submodules
        - if: needs.plan.outputs.plan
          uses: *pinbot
          with:
            command: upgrade --dispatch upgrade.yml ${{ env.UPGRADE_FLAGS }}
            names: ${{ inputs.images }}
            plan: ${{ needs.plan.outputs.plan }}
        # GitHub starts a scheduled run only on the default branch.
        - if: ${{ !cancelled() && github.event_name == 'schedule' && needs.plan.outputs.other-bases == 'true' }}
          uses: *pinbot
          with:
            command: bases --dispatch upgrade.yml
images.yml: |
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
  #       runs-on: ubuntu-24.04
  #       container: ${{ fromJSON(needs.images.outputs.images).ci_cpu }}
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
    PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || 'localhost' }}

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
          uses: &pinbot acme/pinbot@0123abc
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
    wave-1:
      name: ${{ matrix.name || 'Build' }}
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
      name: ${{ matrix.name || 'Build children' }}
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
      name: ${{ matrix.name || 'Build their children' }}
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
      name: ${{ matrix.name || 'Build the last children' }}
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
      name: ${{ matrix.name || 'Checks on other runners' }}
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
aliases.yml: |
  # Points the images' aliases, such as `latest`, at the pins that are merged.
  # It is not part of the bump's workflow, where a rollback would have to wait for a build.
  name: Move aliases

  on:
    push:
      branches: ["main"]
      paths: ["ci/docker-images.ini"]
    schedule: # for a run that failed, and for a merge with Actions' own token, which starts none
      - cron: "47 2 * * *"
    workflow_dispatch:

  permissions: {}

  # Runs may end in any order. This only saves those that a later one would repeat.
  concurrency:
    group: pinbot-aliases-${{ github.ref }}
    cancel-in-progress: false

  env:
    # The job logs in to its host. The INI can use it too, as ${PINBOT_REGISTRY}.
    PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || 'localhost' }}

  jobs:
    alias:
      name: Move aliases
      runs-on: ubuntu-24.04
      permissions:
        contents: read
        packages: write # the aliases
      steps:
        - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
          with:
            persist-credentials: false
        # One by one, since actions/checkout would fail on any that the token cannot read.
        - name: Check out the submodules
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
        - name: Log in to the registry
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
        - name: Move aliases
          uses: acme/pinbot@0123abc
          with:
            command: alias
