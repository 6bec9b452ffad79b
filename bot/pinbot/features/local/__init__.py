"""`pinbot try` and `pinbot run`: build and run images on this machine."""
