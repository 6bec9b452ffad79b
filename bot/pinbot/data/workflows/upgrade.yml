name: Upgrade images@@title@@
on:
  schedule:@@schedule@@
  workflow_dispatch:
    inputs:
      images:
        description: Names or globs (all, if empty)
      level:
        type: choice
        options: [patch, minor, major]
      base:
        description: The base branch that this branch is (from the INI, if empty)
      skip:
        description: Upgrades to leave out, by their ids
      retry:
        description: Include versions that were declined
        type: boolean
      dry-run:
        type: boolean

jobs:
  upgrade:
    permissions:
@@include permissions.yml@@
    uses: ./.github/workflows/@@bump_file@@
    with:
      upgrade: @@upgrade_file@@
    secrets: inherit # zizmor: ignore[secrets-inherit] the workflow is in this repository
