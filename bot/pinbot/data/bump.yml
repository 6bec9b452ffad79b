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
name: Bump images@@title@@

on:
  schedule:
    - cron: "17 2 * * *"
  push:
    branches: @@bases@@
    paths: @@paths@@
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
  group: pinbot-@@stem@@-${{ github.ref }}
  cancel-in-progress: false

env:
  # Jobs log in to its host. The INI can use it too, as ${PINBOT_REGISTRY}.
  PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}@@env@@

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
        if: github.event_name != 'push'
        uses: &pinbot @@action@@
        with:
          command: bases
          base: ${{ inputs.base }}
      # With --changed, a moved base image is no reason to build an image that no change reaches.
      - id: plan
        name: Plan
        if: github.event_name != 'schedule' || steps.bases.outputs.on-base == 'true'
        uses: *pinbot
@@signing_env@@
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
          command: bases --dispatch @@stem@@.yml

@@waves.yml@@

@@propose.yml@@
@@if alerts@@

  # For what the job above could not report. It needs no submodule, registry or App, as those may be what failed.
  # Whoever starts a run by hand sees it fail; the nightly run starts other bases' with `base`.
  alert:
    name: Raise the alert
    needs: [plan, propose]
    if: >-
      ${{ !cancelled() && !inputs.dry-run && needs.propose.outputs.alerted != 'true'
      && (needs.plan.result != 'success' || needs.propose.result == 'failure' || needs.propose.result == 'cancelled')
      && (github.event_name != 'workflow_dispatch' || inputs.base == github.ref_name) }}
@@alert.yml@@
          command: alert
@@end@@
