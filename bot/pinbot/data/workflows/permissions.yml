      actions: write # starts other base branches' runs, and an upgrade's next round
@@if staging_branch@@
      checks: read
      statuses: read
@@end@@
      contents: write
      packages: write
      pull-requests: write
@@if alerts@@
      issues: write
@@end@@
@@if bump_needs_id_token@@
      id-token: write
@@end@@
