          # Tools that GitHub's image brings, and that no step here uses.
          UNUSED: >-
            /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift /opt/hostedtoolcache/CodeQL
        run: |
          if [ "${RUNNER_ENVIRONMENT:-}" != github-hosted ] || [ -n "${ACT:-}" ]; then exit 0; fi
          for folder in $UNUSED; do
            free=$(df --output=avail --block-size=GB . | tr -dc 0-9)
            if [ "$free" -ge "${NEEDED_GB:-0}" ]; then break; fi
            echo "$free GB are free, and $NEEDED_GB may be needed: removing $folder"
            sudo rm -rf "$folder"
          done
