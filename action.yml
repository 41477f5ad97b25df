name: kernmap
description: Says whether a pull request moves the arguments of an AMDGPU kernel, and fails if host code must change.
inputs:
  paths:
    description: The files and folders to compare, one a line. By default, the whole repository.
    default: ""
  fail-on:
    description: "What fails the job: host, change or doubt."
    default: host
  base:
    description: The commit that the change starts from. By default, the base of the pull request.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  head:
    description: The commit that the change ends at. By default, the head of the pull request.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build kernmap
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/kernmap" .
    - name: Compare the kernels
      shell: bash
      # Inputs reach the script only as variables, so that the shell never reads them as code.
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        if [ -z "$BASE" ]; then
          echo "::error::This event has no base commit. Give the input base."
          exit 2
        fi
        operands=("$BASE...$HEAD")
        while read -r path; do
          if [ -n "$path" ]; then operands+=("$path"); fi
        done <<< "$PATHS"
        marks="$RUNNER_TEMP/kernmap-marks" report="$RUNNER_TEMP/kernmap-report"
        : > "$marks"

        # The runner reads commands in the log, and the log quotes the pull request.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        status=0
        "$RUNNER_TEMP/kernmap" diff --git --markdown --fail-on="$FAIL_ON" --marks="$marks" -- "${operands[@]}" > "$report" 2> "$report.log" || status=$?
        cat "$report" "$report.log"
        echo "::$resume::"

        cat "$marks"
        if [ "$status" -gt 1 ]; then
          echo "**Not compared:** kernmap failed, and the job's log says why." > "$report"
        fi
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
