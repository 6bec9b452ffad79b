name: Waves@@title@@
on:
  workflow_call:
    inputs:
      plan:
        type: string
      jobs: # of each wave that has any, as JSON in a JSON string, which the runner does not take for a secret
        type: string

jobs: # each goes on after a failure, for the images that passed
  wave-1:
    name: Build
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-1 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-1 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380 # the job's token lasts a day
    steps: &steps
@@include checkout.yml@@
@@include prepare.yml@@
      - uses: @@wave_action@@ # builds and validates what the matrix names
        env:@@build_secrets@@
        with:
          plan: ${{ inputs.plan }}
          job: ${{ toJSON(matrix) }}
          artifacts: @@artifacts@@

  wave-2:
    name: Build children
    needs: wave-1
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-2 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-2 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps

  wave-3:
    name: Build their children
    needs: wave-2
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-3 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-3 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps

  wave-4:
    name: Build the last children
    needs: wave-3
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).wave-4 }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).wave-4 || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps

  checks:
    name: Checks on other runners
    needs: wave-4
    if: ${{ !cancelled() && fromJSON(fromJSON(inputs.jobs)).checks }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(fromJSON(inputs.jobs)).checks || fromJSON('[{}]') }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 1380
    steps: *steps
