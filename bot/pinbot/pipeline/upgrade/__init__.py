"""Upgrade: find newer versions, and take those that can go ahead through the stages of a bump."""
