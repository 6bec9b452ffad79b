"""Candidates, evidence, baselines, summaries and signatures: in staging, or on this machine."""
