"""Services for the tests, on loopback: GitHub, a real registry, and a proxy that imitates others."""
