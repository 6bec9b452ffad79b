# Looks for newer versions of base images and of CUDA, and proposes those that build and pass.
# It takes the same variables and secrets as the workflow for bumps.
name: Upgrade images@@title@@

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
  group: pinbot-@@stem@@-${{ github.ref }}
  cancel-in-progress: false

env:
  PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}@@env@@
  UPGRADE_FLAGS: --level ${{ inputs.level || 'patch' }} ${{ inputs.retry && '--retry' || '' }}

jobs:
  plan:
    name: Plan
    runs-on: ubuntu-24.04
    permissions: # what proposing needs, so that a lack of it shows before hours of building
      contents: write
      packages: write
      pull-requests: write
@@id_token@@
    outputs:
      plan: ${{ steps.plan.outputs.plan }}
      matrix: ${{ !inputs.dry-run && steps.plan.outputs.quoted-matrix || '' }}
      on-base: ${{ steps.bases.outputs.on-base }}
      other-bases: ${{ steps.bases.outputs.other-bases }}
@@if alerts@@
      error: ${{ steps.plan.outputs.error || steps.bases.outputs.error }}
@@end@@
    steps:
@@checkout.yml@@
@@cosign@@
@@app.yml@@
      - id: bases
        name: Find the bases
        uses: &pinbot @@action@@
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
@@signing_env@@
        with:
          command: upgrade --dry-run ${{ !inputs.dry-run && '--check-access' || '' }} ${{ env.UPGRADE_FLAGS }}
          base: ${{ inputs.base }}
          names: ${{ inputs.images }}
          skip: ${{ inputs.skip }}
          token: ${{ steps.app.outputs.token || github.token }}

@@waves.yml@@

@@propose.yml@@

  # A run is one round. Upgrades that share an image, and what is left to try after a failure, come in the next.
  next:
    name: Start the next round, and the other bases' runs
    needs: [plan, propose]
    if: ${{ !cancelled() && !inputs.dry-run }}
    runs-on: ubuntu-24.04
    permissions:
      actions: write # starts this workflow
      contents: read
@@if alerts@@
      issues: write # the last round takes out of the alert what no longer fails
@@end@@
    steps:
      - *checkout
      - *submodules
      - if: needs.plan.outputs.plan
        uses: *pinbot
        with:
          command: upgrade --dispatch @@stem@@.yml ${{ env.UPGRADE_FLAGS }}
          names: ${{ inputs.images }}
          skip: ${{ inputs.skip }}
          plan: ${{ needs.plan.outputs.plan }}
      # GitHub starts a scheduled run only on the default branch.
      - if: ${{ !cancelled() && github.event_name == 'schedule' && needs.plan.outputs.other-bases == 'true' }}
        uses: *pinbot
        with:
          command: bases --dispatch @@stem@@.yml
@@if alerts@@

  # For what `propose` could not report, such as a look-up that failed in the plan.
  alert:
    name: Raise the alert
    needs: [plan, propose, next]
    if: >-
      ${{ !cancelled() && !inputs.dry-run
      && (needs.plan.result != 'success' || needs.next.result == 'failure'
      || needs.propose.outputs.alerted != 'true' && (needs.propose.result == 'failure' || needs.propose.result == 'cancelled'))
      && (github.event_name != 'workflow_dispatch' || inputs.base == github.ref_name) }}
@@alert.yml@@
          command: alert --upgrade
@@end@@
