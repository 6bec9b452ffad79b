name: Guard auto-merge@@title@@
on: [pull_request, merge_group]

jobs:
  disarm: # require it on the base branch, so that no faster check lets a person's push merge first
    name: Turn auto-merge off@@title@@
    if: github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, '@@branch@@')
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    steps:
@@include checkout.yml@@
          ref: ${{ github.event.pull_request.base.ref }}
      - uses: @@prepare_action@@
        with:
          registry: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}
          file: @@file@@
          login: none
        env:@@variables@@
      - uses: ./.github/actions/pinbot-setup
      - uses: @@action@@
        with:
          command: disarm
          base: ${{ github.event.pull_request.base.ref }}
