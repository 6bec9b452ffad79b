"""pinbot beside its peers. A case is a module whose `measure(folder)` yields rows of the table."""
