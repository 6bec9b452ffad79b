# What gitlab-ci-local and the pipeline of docs/other-ci.md call.
conda_forge rsync jq
