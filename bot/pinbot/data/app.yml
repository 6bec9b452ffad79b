      - id: app
        if: vars.PINBOT_APP_CLIENT_ID
        uses: &app-token actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with: &app
          client-id: ${{ vars.PINBOT_APP_CLIENT_ID }}
          private-key: ${{ secrets.PINBOT_APP_PRIVATE_KEY }}
          permission-contents: write
          permission-pull-requests: write
@@if alerts@@
          permission-issues: write
@@end@@
          permission-workflows: ${{ vars.PINBOT_APP_WORKFLOWS }}
          permission-members: ${{ vars.PINBOT_APP_MEMBERS }}
