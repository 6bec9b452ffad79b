name: Build and validate with pinbot
description: For the workflows that `pinbot init` writes. Does one entry of a wave's matrix; `checks` only validates.

inputs:
  plan:
    description: The packed plan.
    required: true
  job:
    description: The job's entry in the matrix, as JSON.
    required: true
  artifacts:
    description: Whether receipts travel as artifacts.
    default: "true"

runs:
  using: composite
  steps:
    # With no token and no run-id, it can see only this run's artifacts.
    - if: inputs.artifacts == 'true'
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: pinbot-receipts-*
        merge-multiple: true
        path: ${{ env.PINBOT_RECEIPTS }}.in
    - id: receipts
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../receipts.sh" merge
    - shell: bash
      env:
        NEEDED_GB: ${{ fromJSON(inputs.job).disk }}
      run: bash "$GITHUB_ACTION_PATH/../free-disk.sh" "$NEEDED_GB"
    - if: fromJSON(inputs.job).emulated
      shell: bash
      run: sudo apt-get update && sudo apt-get install --yes qemu-user-static
    - id: build
      if: github.job != 'checks'
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        PLATFORM: ${{ fromJSON(inputs.job).platform }}
        PINBOT_INPUT_NAMES: ${{ fromJSON(inputs.job).images }}
        PINBOT_INPUT_PLAN: ${{ inputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" build --platform "$PLATFORM"
    - id: validate
      if: ${{ !cancelled() && steps.receipts.outcome == 'success' }}
      shell: bash
      env:
        JOB_TOKEN: ${{ github.token }}
        PLATFORM: ${{ fromJSON(inputs.job).platform }}
        RUNNER: ${{ fromJSON(inputs.job).runner }}
        PINBOT_INPUT_NAMES: ${{ fromJSON(inputs.job).images }}
        PINBOT_INPUT_PLAN: ${{ inputs.plan }}
      run: exec bash "$GITHUB_ACTION_PATH/../pinbot.sh" validate --platform "$PLATFORM" --runner "$RUNNER"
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
