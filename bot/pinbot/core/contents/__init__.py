"""What is inside an image: its files, and the packages that own them. Nothing here runs a program of the image."""
