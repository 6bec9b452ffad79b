name: Prepare a job for pinbot
description: >-
  For the workflows that `pinbot init` writes. Logs in to a private Docker config, which it removes when the job ends,
  and checks out the submodules. Each `SET_NAME` in its `env` that is not empty becomes the job's variable NAME.

inputs:
  registry:
    description: The job's PINBOT_REGISTRY. It logs in to its host.
    required: true
  file:
    description: The job's PINBOT_FILE.
  login:
    description: '`all`; `token` for the job''s own token alone; or `none`, which also leaves out the submodules.'
    default: all
  user:
    description: The registry's user. The default is whoever started the run.
  password:
    description: The registry's password. For ghcr.io, the default is the job's token.
  second-login:
    description: Another login, as USER@HOST.
  second-password:
    description: Its password.
  submodules-token:
    description: A token that can read private submodules. The default is the job's.
  token:
    description: The job's token.
    default: ${{ github.token }}

# Only an action in JavaScript can have a step that runs when the job ends, however it ends.
runs:
  using: node24
  main: main.cjs
  post: post.cjs
