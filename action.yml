name: pinbot
description: Runs a pinbot command on the repository that is checked out.

inputs:
  command:
    description: The command and its flags, such as `get ci_cpu`. Quotes work as in a shell; nothing is expanded.
    required: true
  names:
    description: Images for the command, separated by spaces or commas.
  tag:
    description: The value of --tag.
  base:
    description: The value of --base.
  reason:
    description: The value of --reason.
  skip:
    description: The value of --skip.
  file:
    description: The INI, if it is not in a usual place.
  plan:
    description: The `plan` output of an earlier step or job, for a stage to follow.
  token:
    description: The token for GitHub's API and for git.
    default: ${{ github.token }}
  push-token:
    description: Another token for git alone. An App's can then start CI, while `token` outlasts a long wait.

outputs:
  ref:
    description: From `get`, the reference.
    value: ${{ steps.pinbot.outputs.ref }}
  pins:
    description: From `list`, a JSON object of names and references.
    value: ${{ steps.pinbot.outputs.pins }}
  plan:
    description: From `plan`, the plan, packed for the `plan` input.
    value: ${{ steps.pinbot.outputs.plan }}
  matrix:
    description: From `plan`, a JSON object with the jobs of each wave that has any.
    value: ${{ steps.pinbot.outputs.matrix }}
  quoted-matrix:
    description: The same as a JSON string, which the runner hands to another job even if a secret is JSON.
    value: ${{ steps.pinbot.outputs.quoted-matrix }}
  quoted-pins:
    description: Likewise for `pins`.
    value: ${{ steps.pinbot.outputs.quoted-pins }}
  changed:
    description: '`true` if an image is to move or, from `bump`, `propose` and `rollback`, if the proposal changed.'
    value: ${{ steps.pinbot.outputs.changed }}
  pull-request-url:
    description: From `bump`, `propose` and `rollback`, the open pull request.
    value: ${{ steps.pinbot.outputs.pull-request-url }}
  platforms:
    description: From `try --dry-run`, a JSON list of the platforms that there is something to try on.
    value: ${{ steps.pinbot.outputs.platforms }}
  disk:
    description: From `try --dry-run`, the gigabytes of disk that trying may take.
    value: ${{ steps.pinbot.outputs.disk }}
  on-base:
    description: From `bases`, `true` if the checked-out branch is a base.
    value: ${{ steps.pinbot.outputs.on-base }}
  other-bases:
    description: From `bases`, `true` if a base other than the checked-out branch exists.
    value: ${{ steps.pinbot.outputs.other-bases }}
  error:
    description: From any command that stopped, its error in one line.
    value: ${{ steps.pinbot.outputs.error }}
  alerted:
    description: From `bump` and `propose`, `true` if the alert's issue is up to date.
    value: ${{ steps.pinbot.outputs.alerted }}

runs:
  using: composite
  steps:
    - id: pinbot
      shell: bash
      env:
        PINBOT_INPUT_COMMAND: ${{ inputs.command }}
        PINBOT_INPUT_NAMES: ${{ inputs.names }}
        PINBOT_INPUT_TAG: ${{ inputs.tag }}
        PINBOT_INPUT_BASE: ${{ inputs.base }}
        PINBOT_INPUT_REASON: ${{ inputs.reason }}
        PINBOT_INPUT_SKIP: ${{ inputs.skip }}
        PINBOT_INPUT_FILE: ${{ inputs.file }}
        PINBOT_INPUT_PLAN: ${{ inputs.plan }}
        GITHUB_TOKEN: ${{ inputs.token }}
        PINBOT_PUSH_TOKEN: ${{ inputs.push-token }}
        PINBOT_ACTIONS_TOKEN: ${{ (inputs.push-token || inputs.token) == github.token }}
      run: exec bash "$GITHUB_ACTION_PATH/ci/action.sh"
