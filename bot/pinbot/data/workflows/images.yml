name: Images@@title@@
on:
@@if runs_alone@@
  pull_request:
  merge_group:
@@end@@
  workflow_call:
    secrets:@@secrets@@
    outputs:
      images: # a JSON object with the reference of each image. Under act, a skipped job's output is not empty
        value: ${{ fromJSON(startsWith(jobs.collect.outputs.images, '"') && jobs.collect.outputs.images ||
          startsWith(jobs.plan.outputs.images, '"') && jobs.plan.outputs.images ||
          startsWith(jobs.fork.outputs.images, '"') && jobs.fork.outputs.images || '""') }}
concurrency: pinbot-@@stem@@-${{ github.event.pull_request.number || github.run_id }}

jobs:
  plan:
    name: Plan
    if: github.event.pull_request.head.repo.full_name == github.repository &&
      github.event.pull_request.user.login != 'dependabot[bot]' || !github.event.pull_request
    runs-on: ubuntu-24.04
    permissions:@@read_anchor@@
      contents: read
      packages: read
      pull-requests: read
@@if setup_needs_id_token@@
      id-token: write
@@end@@
    outputs: &outputs
      plan: ${{ steps.pinbot.outputs.packed-plan }}
      matrix: ${{ steps.pinbot.outputs.jobs }}
      images: ${{ steps.pinbot.outputs.images }}
    steps: &steps
@@include checkout.yml@@
@@include prepare.yml@@
      - &work
        id: pinbot
        uses: @@images_action@@ # does the work of the job that it is in
        with:
          needs: ${{ toJSON(needs) }}
          artifacts: @@artifacts@@

  waves:
    needs: plan
    if: ${{ !cancelled() && needs.plan.result != 'skipped' && needs.plan.outputs.matrix }}
    permissions: &write
      contents: read
      packages: write
      pull-requests: read
@@if setup_needs_id_token@@
      id-token: write
@@end@@
@@include call-waves.yml@@

  collect:
    name: Collect the evidence
    needs: [plan, waves]
    if: ${{ !cancelled() && needs.plan.result != 'skipped' && needs.plan.outputs.matrix }}
    runs-on: ubuntu-24.04
    permissions: *write
    outputs: *outputs
    steps: *steps

  fork: # and Dependabot. From here on, jobs get no secret, can write nothing, and name their own runners
    name: Plan for a fork
    if: github.event.pull_request && (github.event.pull_request.head.repo.full_name != github.repository ||
      github.event.pull_request.user.login == 'dependabot[bot]')
    runs-on: ubuntu-24.04
@@if setup_needs_id_token@@
    permissions: &read
      contents: read
      packages: read
      pull-requests: read
@@else@@
    permissions: *read
@@end@@
    outputs: *outputs
    steps: &fork
@@include checkout.yml@@
          fetch-depth: 0 # `try` fetches nothing, and may need the commit that last moved a pin
      - uses: @@prepare_action@@
        with:
          registry: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}
          file: @@file@@
          login: token
        env:@@public_variables@@
      - uses: ./.github/actions/pinbot-setup
      - *work

  try-amd64:
    name: Try (linux/amd64)
    needs: fork
    if: contains(needs.fork.outputs.matrix, '"linux/amd64"')
    runs-on: ubuntu-24.04
    permissions: *read
    steps: *fork

  try-arm64:
    name: Try (linux/arm64)
    needs: fork
    if: contains(needs.fork.outputs.matrix, '"linux/arm64"')
    runs-on: ubuntu-24.04-arm
    permissions: *read
    steps: *fork
