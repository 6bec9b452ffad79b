name: Set up for pinbot
description: Yours to edit. Each of pinbot's jobs runs these steps, such as a cloud's login, before its work.
runs:
  using: composite
  steps:
    - run: "true"
      shell: bash
