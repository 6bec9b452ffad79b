"""Plan: decide, for each image, what a bump would do. It writes nothing."""
