"""The only code that reaches outside: registries, the engine, git and GitHub."""
