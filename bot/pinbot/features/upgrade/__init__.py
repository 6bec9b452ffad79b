"""`pinbot upgrade`: propose newer versions of base images."""
