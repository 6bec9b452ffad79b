"""What a project has stored, and where: in git, in its registries and on GitHub."""
