name: Bump or upgrade with pinbot
description: >-
  For the workflows that `pinbot init` writes. Does the job `plan`, `propose` or `alert`, with the inputs that the
  run was started with.

inputs:
  needs:
    description: The job's `needs`, as JSON.
    required: true
  workflow:
    description: The file to start on the other base branches, and for the next round of an upgrade or a bump.
    required: true
  upgrade:
    description: Whether the run is an upgrade.
  artifacts:
    description: Whether receipts travel as artifacts.
    default: "true"
  app-client-id:
    description: An App to push with.
  app-private-key:
    description: Its key.
  app-issues:
    description: Its token's permission for issues.
  app-workflows:
    description: Its token's permission for workflows.
  app-members:
    description: Its token's permission for the organization's members.

outputs: # act would overwrite one that is named like a step's own
  packed-plan:
    description: The packed plan, except in a dry run.
    value: ${{ github.event.inputs.dry-run != 'true' && (steps.plan.outputs.plan || steps.upgrade.outputs.plan) || '' }}
  jobs:
    description: The waves' jobs as a JSON string, if there is work for them.
    value: >-
      ${{ github.event.inputs.dry-run != 'true' &&
      (steps.plan.outputs.matrix != '{}' && steps.plan.outputs.quoted-matrix ||
      steps.upgrade.outputs.matrix != '{}' && steps.upgrade.outputs.quoted-matrix) || '' }}
  on-base:
    description: Whether the branch is a base branch. Empty after a push.
    value: ${{ steps.bases.outputs.on-base }}
  error:
    description: Why the job stopped.
    value: >-
      ${{ steps.plan.outputs.error || steps.upgrade.outputs.error || steps.bases.outputs.error ||
      steps.other-bases.outputs.error || steps.next.outputs.error || steps.constrained.outputs.error ||
      steps.propose.outputs.error }}
  reported:
    description: '`true` if the alert''s issue tells all that failed.'
    value: >-
      ${{ steps.next.outcome != 'failure' && steps.constrained.outcome != 'failure' &&
      !fromJSON(inputs.needs).plan.outputs.error &&
      steps.propose.outputs.alerted || '' }}

runs:
  using: composite
  steps:
    # The job `plan`.
    - id: bases
      if: github.job == 'plan' && github.event_name != 'push'
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        PINBOT_INPUT_BASE: ${{ github.event.inputs.base }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" bases
    - if: inputs.upgrade == 'true' && github.event_name != 'schedule' && steps.bases.outputs.on-base == 'false'
      shell: bash
      run: echo "::error::Upgrades are for base branches, and this is none" && exit 1
    - id: plan-app
      if: github.job == 'plan' && inputs.app-client-id
      uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
      with:
        client-id: ${{ inputs.app-client-id }}
        private-key: ${{ inputs.app-private-key }}
        permission-contents: write
        permission-pull-requests: write
        permission-issues: ${{ inputs.app-issues }}
        permission-workflows: ${{ inputs.app-workflows }}
        permission-members: ${{ inputs.app-members }}
    # With --changed, a moved base image is no reason to build an image that no change reaches.
    - id: plan
      if: >-
        github.job == 'plan' && inputs.upgrade != 'true' &&
        (github.event_name != 'schedule' || steps.bases.outputs.on-base == 'true')
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        APP_TOKEN: ${{ steps.plan-app.outputs.token }}
        FLAGS: >-
          ${{ github.event.inputs.dry-run != 'true' && '--check-access' || '' }}
          ${{ steps.bases.outputs.on-base == 'false' && '--here' || '' }}
          ${{ steps.bases.outputs.on-base != 'true' && !github.event.inputs.tag &&
          github.event.inputs.force != 'true' && '--changed' || '' }}
          ${{ github.event.inputs.force == 'true' && '--force' || '' }}
          ${{ github.event.inputs.retry == 'true' && '--retry' || '' }}
        PINBOT_INPUT_BASE: ${{ github.event_name == 'push' && github.ref_name || github.event.inputs.base }}
        PINBOT_INPUT_NAMES: ${{ github.event.inputs.images }}
        PINBOT_INPUT_TAG: ${{ github.event.inputs.tag }}
        PINBOT_INPUT_CONSTRAIN: ${{ github.event.inputs.constrain }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" plan "$FLAGS"
    - id: upgrade
      if: inputs.upgrade == 'true' && steps.bases.outputs.on-base == 'true'
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        APP_TOKEN: ${{ steps.plan-app.outputs.token }}
        FLAGS: >-
          ${{ github.event.inputs.dry-run != 'true' && '--check-access' || '' }}
          --level ${{ github.event.inputs.level || 'patch' }}
          ${{ github.event.inputs.retry == 'true' && '--retry' || '' }}
        PINBOT_INPUT_BASE: ${{ github.event.inputs.base }}
        PINBOT_INPUT_NAMES: ${{ github.event.inputs.images }}
        PINBOT_INPUT_SKIP: ${{ github.event.inputs.skip }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" upgrade --dry-run "$FLAGS"
    # GitHub starts a scheduled run only on the default branch.
    - id: other-bases
      if: ${{ !cancelled() && github.event_name == 'schedule' && steps.bases.outputs.other-bases == 'true' }}
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        WORKFLOW: ${{ inputs.workflow }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" bases --dispatch "$WORKFLOW"

    # The job `propose`.
    # With no token and no run-id, it can see only this run's artifacts.
    - if: github.job == 'propose' && inputs.artifacts == 'true'
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: pinbot-receipts-*
        merge-multiple: true
        path: ${{ env.PINBOT_RECEIPTS }}.in
    - id: receipts
      if: github.job == 'propose'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../receipts.sh" merge
    # An App's token lasts an hour, and each of the two waits may take five.
    - id: turn
      if: github.job == 'propose' && inputs.app-client-id
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        PINBOT_INPUT_PLAN: ${{ fromJSON(inputs.needs).plan.outputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" validate --await-turn
    - id: staging-app
      if: github.job == 'propose' && inputs.app-client-id
      uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
      with:
        client-id: ${{ inputs.app-client-id }}
        private-key: ${{ inputs.app-private-key }}
        permission-contents: write
        permission-pull-requests: write
        permission-issues: ${{ inputs.app-issues }}
        permission-workflows: ${{ inputs.app-workflows }}
        permission-members: ${{ inputs.app-members }}
    - id: staging
      if: github.job == 'propose'
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        PINBOT_PUSH_TOKEN: ${{ steps.staging-app.outputs.token }}
        PINBOT_INPUT_PLAN: ${{ fromJSON(inputs.needs).plan.outputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" validate --staging-only
    - id: promote
      if: ${{ !cancelled() && steps.receipts.outcome == 'success' }}
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        PINBOT_INPUT_PLAN: ${{ fromJSON(inputs.needs).plan.outputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" promote
    - id: propose-app
      if: ${{ !cancelled() && steps.receipts.outcome == 'success' && inputs.app-client-id }}
      uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
      with:
        client-id: ${{ inputs.app-client-id }}
        private-key: ${{ inputs.app-private-key }}
        permission-contents: write
        permission-pull-requests: write
        permission-issues: ${{ inputs.app-issues }}
        permission-workflows: ${{ inputs.app-workflows }}
        permission-members: ${{ inputs.app-members }}
    - id: propose
      if: ${{ !cancelled() && steps.receipts.outcome == 'success' }}
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        APP_TOKEN: ${{ steps.propose-app.outputs.token }}
        FLAGS: >-
          ${{ fromJSON(inputs.needs).plan.outputs.on-base == 'false' && '--here --push' || '' }}
          ${{ github.event.inputs.retry == 'true' && '--retry' || '' }}
        PINBOT_INPUT_PLAN: ${{ fromJSON(inputs.needs).plan.outputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" propose "$FLAGS"
    # A run is one round. Upgrades that share an image, and what is left to try after a failure, come in the next.
    - id: next
      if: ${{ !cancelled() && steps.receipts.outcome == 'success' && inputs.upgrade == 'true' }}
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        WORKFLOW: ${{ inputs.workflow }}
        FLAGS: >-
          --level ${{ github.event.inputs.level || 'patch' }}
          ${{ github.event.inputs.retry == 'true' && '--retry' || '' }}
        PINBOT_INPUT_NAMES: ${{ github.event.inputs.images }}
        PINBOT_INPUT_SKIP: ${{ github.event.inputs.skip }}
        PINBOT_INPUT_PLAN: ${{ fromJSON(inputs.needs).plan.outputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" upgrade --dispatch "$WORKFLOW" "$FLAGS"
    # A package that broke a check is held back in a run of its own, which has its own receipts.
    - id: constrained
      if: ${{ !cancelled() && steps.propose.outputs.constrain }}
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        WORKFLOW: ${{ inputs.workflow }}
        FLAGS: ${{ github.event.inputs.retry == 'true' && '--retry' || '' }}
        PINBOT_INPUT_BASE: ${{ github.event_name == 'push' && github.ref_name || github.event.inputs.base }}
        PINBOT_INPUT_NAMES: ${{ steps.propose.outputs.constrained-images }}
        PINBOT_INPUT_CONSTRAIN: ${{ steps.propose.outputs.constrain }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" bump --dispatch "$WORKFLOW" "$FLAGS"
    - id: pack
      if: always() && steps.receipts.outcome == 'success' && inputs.artifacts == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../receipts.sh" pack
    - if: always() && steps.pack.outcome == 'success'
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.pack.outputs.name }}
        path: ${{ env.PINBOT_RECEIPTS }}.out
        if-no-files-found: ignore

    # The job `alert`.
    - if: ${{ !cancelled() && github.job == 'alert' }}
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        FLAGS: ${{ inputs.upgrade == 'true' && '--upgrade' || '' }}
        PINBOT_INPUT_BASE: ${{ github.ref_name }}
        PINBOT_INPUT_REASON: ${{ fromJSON(inputs.needs).plan.outputs.error || fromJSON(inputs.needs).propose.outputs.error }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" alert "$FLAGS"
