    runs-on: ubuntu-24.04
    permissions:
      contents: read
      issues: write # the alert
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: *pinbot
        with:
          base: ${{ github.ref_name }}
          reason: ${{ needs.plan.outputs.error || needs.propose.result == 'failure' && needs.propose.outputs.error || '' }}
