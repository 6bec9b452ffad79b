"""Results as a terminal, Markdown or GitHub Actions shows them."""
