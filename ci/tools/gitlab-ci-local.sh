# Runs the pipeline of docs/other-ci.md.
npm_install gitlab-ci-local@4.75.1
