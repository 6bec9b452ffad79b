name: Test a pull request's images with pinbot
description: For the workflows that `pinbot init` writes. Does the job `plan`, `collect`, `fork` or `try-ARCHITECTURE`.

inputs:
  needs:
    description: The job's `needs`, as JSON.
    required: true
  artifacts:
    description: Whether receipts travel as artifacts.
    default: "true"

outputs: # act would overwrite one that is named like a step's own
  packed-plan:
    description: The packed plan.
    value: ${{ steps.plan.outputs.plan }}
  jobs:
    description: >-
      From `plan`, the waves' jobs as a JSON string, if an image has changed. From `fork`, the platforms that there is
      something to try on, and the gigabytes that it may take.
    value: >-
      ${{ steps.plan.outputs.changed == 'true' && steps.plan.outputs.quoted-matrix || steps.fork.outputs.platforms &&
      format('[{0}, "{1}"]', steps.fork.outputs.platforms, steps.fork.outputs.disk) || '' }}
  images:
    description: The reference of each image, as a JSON string.
    value: ${{ steps.list.outputs.quoted-pins || steps.list-built.outputs.quoted-pins }}

runs:
  using: composite
  steps:
    - id: plan
      if: github.job == 'plan' && (github.event_name == 'pull_request' || github.event_name == 'merge_group')
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" plan --changed

    # With no token and no run-id, it can see only this run's artifacts.
    - if: github.job == 'collect' && inputs.artifacts == 'true'
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: pinbot-receipts-*
        merge-multiple: true
        path: ${{ env.PINBOT_RECEIPTS }}.in
    - id: receipts
      if: github.job == 'collect'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../receipts.sh" merge
    - id: collect
      if: github.job == 'collect'
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        PINBOT_INPUT_PLAN: ${{ fromJSON(inputs.needs).plan.outputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" validate --collect
    - id: list
      if: github.job == 'collect' || steps.plan.outputs.changed == 'false'
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" list --candidate

    - id: fork
      if: github.job == 'fork'
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" try --dry-run
    # On other events, such as a push to a base branch, building is left to the bump.
    - id: list-built
      if: github.job == 'fork' || github.job == 'plan' && !steps.plan.outputs.changed
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" list --candidate --or-pin

    - if: startsWith(github.job, 'try-')
      shell: bash
      env:
        NEEDED_GB: ${{ fromJSON(fromJSON(inputs.needs).fork.outputs.matrix || '[[], 0]')[1] }}
      run: bash "$GITHUB_ACTION_PATH/../free-disk.sh" "$NEEDED_GB"
    - id: try
      if: startsWith(github.job, 'try-')
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" try --platform "linux/${GITHUB_JOB#try-}"
