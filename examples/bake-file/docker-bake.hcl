variable "BASE" { default = "debian:12-slim" }
variable "PYTHON" { default = "3.13" }
variable "JOBS" { default = 8 }

group "ci" { targets = ["runtime", "test"] }

target "_common" {
  dockerfile = "docker/Dockerfile"
  args       = { BASE = BASE, PYTHON = PYTHON }
  labels = {
    "org.opencontainers.image.created"  = timestamp()
    "org.opencontainers.image.licenses" = "Apache-2.0"
  }
  output = ["type=docker"]
}

target "runtime" {
  inherits = ["_common"]
  target   = "runtime"
  tags     = ["engine:py${PYTHON}"]
}

target "test" {
  inherits = ["_common"]
  target   = "test"
  args     = { JOBS = JOBS, PROMPT = "$${USER} %%{x}" }
  contexts = { runtime = "target:runtime", requirements = "requirements" }
  tags     = ["engine-test:py${PYTHON}"]
}
