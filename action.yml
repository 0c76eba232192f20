name: dyetrace
description: Audit an MCP server or a project's instruction files and skills, or run a dyetrace study, on the real agent apps, with a scripted model and no secrets.

inputs:
  server:
    description: The shell command that starts the MCP server to audit, or its URL. Give one of server, config and study, or only workspace.
    default: ""
  config:
    description: An app's config file, such as .mcp.json, whose servers are audited together.
    default: ""
  workspace:
    description: The folder of a project, such as ".", whose instruction files and skills are audited, alone or with server or config.
    default: ""
  baseline:
    description: The file of an audit's accepted losses and token budgets. Without it, any loss fails.
    default: ""
  audit-flags:
    description: Further flags for the audit, one on each line, such as --agent=codex.
    default: ""
  study:
    description: The study's .cue file or folder, relative to the repository's root.
    default: ""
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
    description: dyetrace's exit status. 0 all hold; 1 failed; 2 bad study or server; 3 inconclusive.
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
        SOURCE: ${{ github.action_path }}
        SERVER: ${{ inputs.server }}
        CONFIG: ${{ inputs.config }}
        PROJECT: ${{ inputs.workspace }}
        BASELINE: ${{ inputs.baseline }}
        AUDIT_FLAGS: ${{ inputs.audit-flags }}
        STUDY: ${{ inputs.study }}
        MERGE: ${{ inputs.merge }}
        FROZEN: ${{ inputs.frozen }}
        LATEST: ${{ inputs.latest }}
        TRUST: ${{ inputs.trust }}
        APPARMOR: ${{ inputs.apparmor }}
        SHARD: ${{ inputs.shard }}
        SOURCES: ${{ hashFiles('**/*.cue', '**/*findings.json') }}
      run: |
        refuse() {
          echo "::error::$1"
          exit 2
        }
        [[ ${STUDY:+x}${SERVER:+x}${CONFIG:+x} == x || -z $STUDY$SERVER$CONFIG && -n $PROJECT ]] ||
          refuse "Give exactly one of the study, server and config inputs, or only workspace."
        for switch in "$FROZEN" "$LATEST" "$TRUST" "$APPARMOR"; do
          [[ $switch == true || $switch == false ]] || refuse "The frozen, latest, trust and apparmor inputs are true or false."
        done
        if [[ -n $STUDY ]]; then
          [[ -z $PROJECT$BASELINE$AUDIT_FLAGS ]] || refuse "The workspace, baseline and audit-flags inputs are for an audit, not a study."
        else
          [[ $SHARD$MERGE$FROZEN$LATEST$TRUST == falsefalsefalse ]] || refuse "The frozen, latest, shard, merge and trust inputs are for a study, not an audit."
          if grep -qvE '^\s*(--[a-z-]+(=.*)?)?\s*$' <<<"$AUDIT_FLAGS"; then refuse "Write each line of audit-flags as --name or --name=value."; fi
          # An audit's apps are the ones that dyetrace's own recipes name.
          SOURCES=$(cat "$SOURCE"/schema/apps/*.cue)
        fi
        work=$(mktemp -d "$RUNNER_TEMP/dyetrace.XXXXXX")
        key=$(printf '%s\n' "$STUDY" "$SHARD" "$AUDIT_FLAGS" "$SOURCES" | git hash-object --stdin)
        printf 'work=%s\nkey=%s\n' "$work" "$key" >>"$GITHUB_OUTPUT"

    # Any Go from 1.21 on fetches the toolchain that go.mod names. setup-go would change the Go of the caller's later steps.
    - name: Look for Go
      id: go
      shell: bash
      run: |
        for program in "$(command -v go)" "$RUNNER_TOOL_CACHE"/go/*/*/bin/go; do
          version=$(cd / && GOROOT='' GOTOOLCHAIN=local "$program" env GOVERSION 2>/dev/null) || continue
          if [[ $version =~ ^go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 21)); then
            echo "program=$program" >>"$GITHUB_OUTPUT"
            break
          fi
        done

    - if: steps.go.outputs.program == ''
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        # Its cache can hash no go.sum outside the workspace.
        cache: false

    # The build takes none of the caller's settings for Go, and fills none of the caller's caches.
    # With -trimpath the binary is the same in every job, which lets an audit reuse its runs.
    - name: Build dyetrace
      shell: bash
      env:
        PROGRAM: ${{ steps.go.outputs.program }}
        SOURCE: ${{ github.action_path }}
        WORK: ${{ steps.prepare.outputs.work }}
      run: |
        export GOPATH=$WORK/go GOMODCACHE=$WORK/go/modules GOCACHE=$WORK/go/builds GOTOOLCHAIN=auto GOWORK=off GOFLAGS=-modcacherw CGO_ENABLED=0
        unset GOROOT GOOS GOARCH
        "${PROGRAM:-go}" build -C "$SOURCE" -trimpath -buildvcs=false -o "$WORK/bin/dyetrace" ./cmd/dyetrace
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
            echo "::warning::No AppArmor profile could be loaded, so Landlock must confine the apps."
        fi

    - name: Restore the apps
      id: apps
      if: inputs.latest != 'true' && inputs.merge == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/dyetrace-cache/apps
        key: dyetrace-${{ runner.os }}-${{ runner.arch }}-${{ steps.prepare.outputs.key }}

    - name: Restore the runs of earlier audits
      id: audits
      if: inputs.study == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/dyetrace-cache/audits
        key: dyetrace-audits-${{ runner.os }}-${{ runner.arch }}-${{ steps.prepare.outputs.key }}-
        restore-keys: dyetrace-audits-${{ runner.os }}-${{ runner.arch }}-${{ steps.prepare.outputs.key }}-

    - name: Run the audit or the study
      id: run
      shell: bash
      env:
        WORK: ${{ steps.prepare.outputs.work }}
        DYETRACE_CACHE: ${{ runner.temp }}/dyetrace-cache
        # The server inherits these, so they have names that are not its own.
        AUDIT_SERVER: ${{ inputs.server }}
        AUDIT_CONFIG: ${{ inputs.config }}
        AUDIT_WORKSPACE: ${{ inputs.workspace }}
        AUDIT_BASELINE: ${{ inputs.baseline }}
        AUDIT_FLAGS: ${{ inputs.audit-flags }}
        STUDY: ${{ inputs.study }}
        FROZEN: ${{ inputs.frozen }}
        LATEST: ${{ inputs.latest }}
        TRUST: ${{ inputs.trust }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
      run: |
        export DYETRACE_ISOLATION=${DYETRACE_ISOLATION:-sealed}
        findings=$STUDY/findings.json
        if [[ $STUDY == *.cue ]]; then findings=${STUDY%.cue}.findings.json; fi
        status=0
        if [[ -z $STUDY ]]; then
          flags=(--out "$WORK/results")
          while read -r flag; do
            if [[ -n $flag ]]; then flags+=("$flag"); fi
          done <<<"$AUDIT_FLAGS"
          if [[ -n $AUDIT_BASELINE ]]; then flags+=("--baseline=$AUDIT_BASELINE"); fi
          if [[ -n $AUDIT_WORKSPACE ]]; then flags+=("--workspace=$AUDIT_WORKSPACE"); fi
          if [[ -n $AUDIT_CONFIG ]]; then flags+=("--config=$AUDIT_CONFIG"); fi
          case $AUDIT_SERVER in
            "") ;;
            http://* | https://*) flags+=("--url=$AUDIT_SERVER") ;;
            *) flags+=(-- bash -c "$AUDIT_SERVER") ;;
          esac
          "$WORK/bin/dyetrace" audit "${flags[@]}" || status=$?
          # Any pull request can read a repository's cache, so runs with a tool's real results are not saved.
          if [[ $AUDIT_FLAGS != *--call* ]]; then
            echo "runs=$(printf '%s\n' "$DYETRACE_CACHE"/audits/* | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
          fi
        elif [[ -n $MERGE ]]; then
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
          if [[ -n $STUDY && -f $findings ]]; then markdown+=(--base "$(realpath -- "$findings")"); fi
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
        path: ${{ runner.temp }}/dyetrace-cache/apps
        key: ${{ steps.apps.outputs.cache-primary-key }}

    # The key names the runs, so an audit that made none saves nothing.
    - name: Save the audit's runs
      if: steps.audits.outcome == 'success' && steps.run.outputs.runs != '' && contains(fromJSON('["0", "1"]'), steps.run.outputs.status) && !endsWith(steps.audits.outputs.cache-matched-key, steps.run.outputs.runs)
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/dyetrace-cache/audits
        key: ${{ steps.audits.outputs.cache-primary-key }}${{ steps.run.outputs.runs }}

    - name: Give the verdict
      shell: bash
      env:
        STATUS: ${{ steps.run.outputs.status }}
        SHARD: ${{ inputs.shard }}
        WORK: ${{ steps.prepare.outputs.work }}
      run: |
        if [[ -n $SHARD && -f $WORK/results/results.json && ($STATUS == 1 || $STATUS == 3) ]]; then exit 0; fi
        exit "$STATUS"
