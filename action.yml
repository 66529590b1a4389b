name: tlacert
description: Checks TLA+ proofs and models, caches their certificates, and annotates what fails

inputs:
  binary:
    description: >-
      The program tlacert, or the .tar.gz or .zip package that holds it, as a path or a URL
    required: true
  sha256:
    description: The checksum of that file. A URL must have one
    default: ""
  paths:
    description: The modules, configurations and folders to check, one on each line
    default: "."
  archive:
    description: The folder of certificates
    default: certificates
  frozen:
    description: With `true`, recheck the committed certificates, and search and cache nothing
    default: "false"
  arguments:
    description: Further arguments of `tlacert check`, one on each line
    default: ""

outputs:
  status:
    description: The exit status of `tlacert check`
    value: ${{ steps.check.outputs.status }}

# An input reaches a script only through the environment, so it is never read as code.
runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install.sh"
      env:
        BINARY: ${{ inputs.binary }}
        SHA256: ${{ inputs.sha256 }}
        JOB: ${{ toJSON(inputs.paths) }} ${{ toJSON(inputs.archive) }} ${{ toJSON(inputs.arguments) }}

    # A cache is never updated, so each run saves a new one and starts from the latest.
    - if: inputs.frozen == 'false'
      uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.archive }}
        key: ${{ steps.install.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.install.outputs.key }}-

    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check.sh"
      env:
        PATHS: ${{ inputs.paths }}
        ARCHIVE: ${{ inputs.archive }}
        FROZEN: ${{ inputs.frozen }}
        ARGUMENTS: ${{ inputs.arguments }}

    # What passed is worth keeping even if something else failed.
    - if: ${{ !cancelled() && inputs.frozen == 'false' && steps.install.outcome == 'success' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ inputs.archive }}
        key: ${{ steps.install.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
