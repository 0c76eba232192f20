name: dyetrace
description: Run a dyetrace study against the real agent apps, with a scripted model and no secrets.

inputs:
  study:
    description: The study's .cue file or folder, relative to the repository's root.
    required: true
  frozen:
    description: Fail on drift from the study's findings file, or on a changed package hash.
    default: "false"
  latest:
    description: Put every agent on its app's newest release.
    default: "false"
  shard:
    description: Make only part I/N of the runs, with I from 1. The verdicts are left to a later merge.
    default: ""
  merge:
    description: Run nothing, but join and judge the shards' results, each in a subfolder of this folder.
    default: ""
  trust:
    description: Allow the study's own recipes, app arguments, app files and environment. Never for a fork's pull request.
    default: "false"
  apparmor:
    description: Where AppArmor restricts user namespaces, use sudo to load a profile that allows them to dyetrace.
    default: "true"

outputs:
  status:
    description: dyetrace's exit status. 0 all hold; 1 failed; 2 bad study; 3 inconclusive.
    value: ${{ steps.run.outputs.status }}
  results:
    description: The results folder. Its captures hold the apps' own prompts.
    value: ${{ steps.prepare.outputs.work }}/results
  reports:
    description: A folder with junit.xml, report.md and report.html.
    value: ${{ steps.prepare.outputs.work }}/reports

runs:
  using: composite
  steps:
    - name: Check the inputs
      id: prepare
      shell: bash
      env:
        STUDY: ${{ inputs.study }}
        FROZEN: ${{ inputs.frozen }}
        LATEST: ${{ inputs.latest }}
        TRUST: ${{ inputs.trust }}
        APPARMOR: ${{ inputs.apparmor }}
        SHARD: ${{ inputs.shard }}
        SOURCES: ${{ hashFiles('**/*.cue', '**/*findings.json') }}
      run: |
        if [[ -z $STUDY ]]; then
          echo "::error::The study input is required."
          exit 2
        fi
        for switch in "$FROZEN" "$LATEST" "$TRUST" "$APPARMOR"; do
          if [[ $switch != true && $switch != false ]]; then
            echo "::error::The frozen, latest, trust and apparmor inputs are true or false."
            exit 2
          fi
        done
        work=$(mktemp -d "$RUNNER_TEMP/dyetrace.XXXXXX")
        key=$(printf '%s\n' "$STUDY" "$SHARD" "$SOURCES" | git hash-object --stdin)
        printf 'work=%s\nkey=%s\n' "$work" "$key" >>"$GITHUB_OUTPUT"

    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        # Its cache can hash no go.sum outside the workspace.
        cache: false

    - name: Build dyetrace
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
        WORK: ${{ steps.prepare.outputs.work }}
        GOWORK: "off"
      run: |
        go build -C "$SOURCE" -buildvcs=false -o "$WORK/bin/dyetrace" ./cmd/dyetrace
        echo "$WORK/bin" >>"$GITHUB_PATH"

    # Ubuntu 24.04 gives user namespaces only to programs whose profile asks for them.
    - name: Allow user namespaces
      if: inputs.apparmor == 'true' && inputs.merge == ''
      shell: bash
      env:
        WORK: ${{ steps.prepare.outputs.work }}
      run: |
        if grep -qsx 1 /proc/sys/kernel/apparmor_restrict_unprivileged_userns; then
          printf 'abi <abi/4.0>,\nprofile dyetrace "%s" flags=(unconfined) {\n  userns,\n}\n' "$WORK/bin/dyetrace" |
            sudo -n apparmor_parser --replace ||
            echo "::warning::No AppArmor profile could be loaded, so the apps run without namespaces."
        fi

    - name: Restore the apps
      id: apps
      if: inputs.latest != 'true' && inputs.merge == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/dyetrace-cache
        key: dyetrace-${{ runner.os }}-${{ runner.arch }}-${{ steps.prepare.outputs.key }}

    - name: Run the study
      id: run
      shell: bash
      env:
        WORK: ${{ steps.prepare.outputs.work }}
        DYETRACE_CACHE: ${{ runner.temp }}/dyetrace-cache
        STUDY: ${{ inputs.study }}
        FROZEN: ${{ inputs.frozen }}
        LATEST: ${{ inputs.latest }}
        TRUST: ${{ inputs.trust }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
      run: |
        findings=$STUDY/findings.json
        if [[ $STUDY == *.cue ]]; then findings=${STUDY%.cue}.findings.json; fi
        status=0
        if [[ -n $MERGE ]]; then
          "$WORK/bin/dyetrace" merge --out "$WORK/results" -- "$MERGE"/*/ || status=$?
          if [[ $FROZEN == true && $status == 0 ]]; then
            "$WORK/bin/dyetrace" diff -- "$findings" "$WORK/results" || status=$?
          fi
        else
          flags=(--out "$WORK/results")
          if [[ $FROZEN == true ]]; then flags+=(--frozen); fi
          if [[ $LATEST == true ]]; then flags+=(--latest); fi
          if [[ $TRUST == true ]]; then flags+=(--trust); fi
          if [[ -n $SHARD ]]; then flags+=("--shard=$SHARD"); fi
          "$WORK/bin/dyetrace" run "${flags[@]}" -- "$STUDY" || status=$?
        fi
        echo "status=$status" >>"$GITHUB_OUTPUT"

        if [[ -z $SHARD && -f $WORK/results/results.json ]]; then
          mkdir "$WORK/reports"
          # From here, the commands that the reports quote work on a downloaded "results" folder.
          markdown=(--format markdown)
          if [[ -f $findings ]]; then markdown+=(--base "$(realpath -- "$findings")"); fi
          cd "$WORK"
          bin/dyetrace report results --format github
          bin/dyetrace report results --format junit --out reports/junit.xml
          bin/dyetrace report results --format html --out reports/report.html
          bin/dyetrace report results "${markdown[@]}" --out reports/report.md
          cat reports/report.md >>"$GITHUB_STEP_SUMMARY"
        fi

    # After an inconclusive run the cache may lack an app, and a saved cache is never updated.
    - name: Save the apps
      if: steps.apps.outcome == 'success' && steps.apps.outputs.cache-hit != 'true' && contains(fromJSON('["0", "1"]'), steps.run.outputs.status)
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/dyetrace-cache
        key: ${{ steps.apps.outputs.cache-primary-key }}

    - name: Give the verdict
      shell: bash
      env:
        STATUS: ${{ steps.run.outputs.status }}
        SHARD: ${{ inputs.shard }}
      run: |
        if [[ -n $SHARD && ($STATUS == 1 || $STATUS == 3) ]]; then exit 0; fi
        exit "$STATUS"
