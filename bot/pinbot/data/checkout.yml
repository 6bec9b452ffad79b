      - &checkout
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # One by one, since actions/checkout would fail on any that the token cannot read.
      - &submodules
        name: Check out the submodules
        env:
          TOKEN: ${{ secrets.PINBOT_SUBMODULES_TOKEN || github.token }}
@@submodules.yml@@
      - &login
        name: Log in to the registry
        env:
          LOGIN: ${{ vars.PINBOT_REGISTRY_USER || secrets.PINBOT_REGISTRY_USER || github.actor }}
          PASSWORD: ${{ secrets.PINBOT_REGISTRY_PASSWORD || startsWith(format('{0}/', env.PINBOT_REGISTRY), 'ghcr.io/') && github.token || '' }}
          SECOND_HOST: ${{ vars.PINBOT_SECOND_REGISTRY || 'docker.io' }}
          SECOND_LOGIN: ${{ vars.PINBOT_SECOND_USER }}
          SECOND_PASSWORD: ${{ secrets.PINBOT_SECOND_PASSWORD }}
        run: |
          if [ -n "$PASSWORD" ]; then
            printenv PASSWORD | docker login "${PINBOT_REGISTRY%%/*}" --username "$LOGIN" --password-stdin
          fi
          if [ -n "$SECOND_PASSWORD" ]; then
            printenv SECOND_PASSWORD | docker login "${SECOND_HOST%%/*}" --username "$SECOND_LOGIN" --password-stdin
          fi
