name: Move aliases@@title@@
on:
  push:
    branches: @@bases@@
    paths: @@pin_paths@@
  schedule: # for a run that failed, and for a merge with Actions' own token, which starts none@@schedule@@
  workflow_dispatch:

jobs:
  alias:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
@@if setup_needs_id_token@@
      id-token: write
@@end@@
    steps:
@@include checkout.yml@@
@@include prepare.yml@@
      - uses: @@action@@
        with:
          command: alias
