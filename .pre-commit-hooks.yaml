# wflint has threads of its own and reads callers and callees, so one process gets all the files.
- id: wflint
  name: wflint
  description: Lint GitHub Actions workflows and actions.
  entry: wflint check
  language: rust
  files: (^|/)(\.github/workflows/[^/]+|action)\.ya?ml$
  require_serial: true

- id: wflint-fix
  name: wflint --fix
  description: Apply wflint's safe fixes, and report what remains.
  entry: wflint check --fix
  language: rust
  files: (^|/)(\.github/workflows/[^/]+|action)\.ya?ml$
  require_serial: true
