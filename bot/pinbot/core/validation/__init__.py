"""How an image is judged: gates, test reports, verdicts and evidence."""
