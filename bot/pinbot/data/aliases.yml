# Points the images' aliases, such as `latest`, at the pins that are merged.
# It is not part of the bump's workflow, where a rollback would have to wait for a build.
name: Move aliases@@title@@

on:
  push:
    branches: @@bases@@
    paths: @@pin_paths@@
  schedule: # for a run that failed, and for a merge with Actions' own token, which starts none
    - cron: "47 2 * * *"
  workflow_dispatch:

permissions: {}

# Runs may end in any order. This only saves those that a later one would repeat.
concurrency:
  group: pinbot-@@stem@@-${{ github.ref }}
  cancel-in-progress: false

env:
  # The job logs in to its host. The INI can use it too, as ${PINBOT_REGISTRY}.
  PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}@@env@@

jobs:
  alias:
    name: Move aliases
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write # the aliases
    steps:
@@checkout.yml@@
      - name: Move aliases
        uses: @@action@@
        with:
          command: alias
