name: wflint
description: Lint GitHub Actions workflows, with annotations, a job summary and a SARIF file.
branding:
  icon: clock
  color: purple

inputs:
  paths:
    description: Files or folders to lint, separated by spaces or line breaks. The whole repository if empty.
    default: ""
  fail-on:
    description: Fail if a finding of at least this severity remains (error, warning, note or never).
    default: warning
  changed-only:
    description: On a pull request or in a merge queue, lint only the files that it changes, and the calls to them.
    default: "false"
  schedule-summary:
    description: On a pull request or in a merge queue, add to the job summary how it changes what runs when.
    default: "true"
  config:
    description: A config to read in place of .github/wflint.yml.
    default: ""
  args:
    description: Further arguments for `wflint check`. Quotes group words; nothing is expanded.
    default: ""
  binary:
    description: A wflint binary to use. If empty, the release that matches this action's ref, or a build of its source.
    default: ""
  release-url:
    description: A mirror that holds each release's files under /vX.Y.Z/. This action's own repository if empty.
    default: ""

outputs:
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.lint.outputs.sarif-file }}
  findings:
    description: How many findings there are.
    value: ${{ steps.lint.outputs.findings }}
  errors:
    description: How many are errors.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: How many are warnings.
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: How many are notes.
    value: ${{ steps.lint.outputs.notes }}

runs:
  using: composite
  steps:
    - name: Install wflint
      id: install
      if: inputs.binary == ''
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        RELEASE_URL: ${{ inputs.release-url }}
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/install.sh"

    - name: Find what the pull request is compared with
      id: base
      if: >-
        (github.event.pull_request || github.event.merge_group)
        && (inputs.changed-only == 'true' || inputs.schedule-summary == 'true')
      shell: bash
      env:
        BASE_SHA: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        CHANGED_ONLY: ${{ inputs.changed-only }}
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/find-base.sh"

    - name: Run wflint
      id: lint
      shell: bash
      env:
        WFLINT: ${{ inputs.binary || steps.install.outputs.binary }}
        BASE: ${{ steps.base.outputs.commit }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        CHANGED_ONLY: ${{ inputs.changed-only }}
        SCHEDULE_SUMMARY: ${{ inputs.schedule-summary }}
        CONFIG: ${{ inputs.config }}
        ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/lint.sh"
