"""Plan, build, validate, promote, propose."""
