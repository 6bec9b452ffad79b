name: Bump images@@title@@
on:
  schedule:@@schedule@@
  push:
    branches: @@bases@@
    paths: @@paths@@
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
@@if constraints@@
      constrain:
        description: For pinbot itself, after a package has broken a check
@@end@@
  workflow_call:
    inputs:
      upgrade: # the calling file, which this run starts again for the next round
        type: string
concurrency: pinbot-${{ inputs.upgrade || '@@stem@@' }}-${{ github.ref }}

jobs:
  plan:
    name: Plan
    runs-on: ubuntu-24.04
    permissions: &propose # the plan shows a lack of any before hours of building
@@include permissions.yml@@
    outputs: &outputs
      plan: ${{ steps.pinbot.outputs.packed-plan }}
      matrix: ${{ steps.pinbot.outputs.jobs }}
      on-base: ${{ steps.pinbot.outputs.on-base }}
@@if alerts@@
      error: ${{ steps.pinbot.outputs.error }}
      alerted: ${{ steps.pinbot.outputs.reported }}
@@end@@
    steps: &steps
@@include checkout.yml@@
@@include prepare.yml@@
@@if signs@@
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
@@end@@
      - id: pinbot
@@if alerts@@
        if: success() || failure() && github.job == 'alert' # a step above may be what failed
@@end@@
        uses: @@bump_action@@ # does the work of the job that it is in
        env:@@signing_secrets@@
        with:
          needs: ${{ toJSON(needs) }}
          workflow: ${{ inputs.upgrade || '@@bump_file@@' }}
          upgrade: ${{ !!inputs.upgrade }}
          artifacts: @@artifacts@@
          app-client-id: ${{ vars.PINBOT_APP_CLIENT_ID }}
          app-private-key: ${{ secrets.PINBOT_APP_PRIVATE_KEY }}
@@if alerts@@
          app-issues: write
@@end@@
          app-workflows: ${{ vars.PINBOT_APP_WORKFLOWS }}
          app-members: ${{ vars.PINBOT_APP_MEMBERS }}

  waves:
    needs: plan
    if: ${{ !cancelled() && needs.plan.outputs.matrix }}
    permissions:
      contents: read
      packages: write
@@if setup_needs_id_token@@
      id-token: write
@@end@@
@@include call-waves.yml@@

  propose: # also with nothing built: a pull request may need remaking, or closing
    name: Promote and propose
    needs: [plan, waves]
    if: ${{ !cancelled() && needs.plan.outputs.plan }}
    runs-on: ubuntu-24.04
    permissions: *propose
    outputs: *outputs
    steps: *steps
@@if alerts@@

  alert: # for what `propose` could not report, unless a person started the run
    name: Raise the alert
    needs: [plan, propose]
    if: >-
      !cancelled() && needs.propose.outputs.alerted != 'true' && github.event.inputs.dry-run != 'true'
      && (needs.plan.result != 'success' || needs.propose.result == 'failure' || needs.propose.result == 'cancelled')
      && (github.event_name != 'workflow_dispatch' || github.event.inputs.base == github.ref_name)
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      issues: write
    steps: *steps
@@end@@
