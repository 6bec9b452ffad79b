    uses: ./.github/workflows/@@waves_file@@
    with:
      plan: ${{ needs.plan.outputs.plan }}
      jobs: ${{ needs.plan.outputs.matrix }}
    secrets: inherit # zizmor: ignore[secrets-inherit] the workflow is in this repository
