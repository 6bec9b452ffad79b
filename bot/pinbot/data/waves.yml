  # Each wave is built on the one before. Every job goes on after a failure, for the images that passed.
  # The matrix comes as a quoted string: the runner would withhold plain JSON if a secret is JSON too.
  # GitHub adds a job's values to its name. An expression there would be shown as it is, for a wave that is skipped.
  wave-1:
    name: Build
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
@@free-disk.yml@@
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
    name: Build children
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
    name: Build their children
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
    name: Build the last children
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
    name: Checks on other runners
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
