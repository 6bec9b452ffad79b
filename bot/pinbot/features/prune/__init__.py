"""`pinbot prune`: delete the images that nothing needs."""
