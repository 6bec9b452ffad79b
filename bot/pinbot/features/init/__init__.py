"""`pinbot init`: write a project's first INI and its workflows."""
