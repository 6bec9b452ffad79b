      - uses: @@prepare_action@@
        with:
          registry: ${{ vars.PINBOT_REGISTRY || @@registry@@ }}
          file: @@file@@
          user: ${{ vars.PINBOT_REGISTRY_USER || secrets.PINBOT_REGISTRY_USER }}
          password: ${{ secrets.PINBOT_REGISTRY_PASSWORD }}
          second-login: ${{ vars.PINBOT_SECOND_USER }}@${{ vars.PINBOT_SECOND_REGISTRY || 'docker.io' }}
          second-password: ${{ secrets.PINBOT_SECOND_PASSWORD }}
          submodules-token: ${{ secrets.PINBOT_SUBMODULES_TOKEN }}
        env:@@variables@@
      - uses: ./.github/actions/pinbot-setup
