  # It runs with nothing to build, too: a pull request may need remaking, or closing.
  propose:
    name: Promote and propose
    needs: [plan, wave-1, wave-2, wave-3, wave-4, checks]
    if: ${{ !cancelled() && needs.plan.outputs.plan && !inputs.dry-run }}
    runs-on: ubuntu-24.04
    permissions:
      checks: read # the staging branch's verdict
      statuses: read # the same, from Jenkins
      contents: write # the bot's branches, or the pins on this one
      packages: write # promotion
      pull-requests: write # the proposal
@@id_token@@
@@if alerts@@
      issues: write # the alert
    outputs:
      alerted: ${{ steps.propose.outputs.alerted }}
      error: ${{ steps.propose.outputs.error }}
@@end@@
    steps:
      - *checkout
      - *submodules
      - *login
@@cosign@@
      - name: Wait for a turn on the staging branch # before the App's token is made, as that lasts an hour
        if: vars.PINBOT_APP_CLIENT_ID
        uses: *pinbot
        with:
          command: validate --await-turn
          plan: ${{ needs.plan.outputs.plan }}
      - id: app
        if: vars.PINBOT_APP_CLIENT_ID
        uses: *app-token
        with: *app
      - name: Wait for the staging branch
        uses: *pinbot
        with:
          command: validate --staging-only
          plan: ${{ needs.plan.outputs.plan }}
          push-token: ${{ steps.app.outputs.token }}
      - name: Promote
        if: ${{ !cancelled() }}
        uses: *pinbot
@@signing_env@@
        with:
          command: promote
          plan: ${{ needs.plan.outputs.plan }}
      - id: fresh-app # the first token lasts an hour, and the wait may take five
        if: ${{ !cancelled() && vars.PINBOT_APP_CLIENT_ID }}
        uses: *app-token
        with: *app
      - name: Propose
@@if alerts@@
        id: propose
@@end@@
        if: ${{ !cancelled() }}
        uses: *pinbot
        with:
          command: propose ${{ needs.plan.outputs.on-base == 'false' && '--here --push' || '' }}
          plan: ${{ needs.plan.outputs.plan }}
          token: ${{ steps.fresh-app.outputs.token || github.token }}
