"""Propose: put the promoted images in one pull request."""
