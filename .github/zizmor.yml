rules:
  # It asks for `uses: $/`, which actionlint refuses. `uses: ./` is the same action here.
  self-repository:
    disable: true
