# Checks a study on each pull request. It is safe on a fork's: no secrets, a read-only token, no trust, and a seal.
# dyetrace is not published. Replace OWNER with the owner of your copy of it, and main with a commit.
name: dyetrace
on: pull_request

permissions:
  contents: read

jobs:
  study:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      # Fail where neither namespaces nor Landlock can keep the apps from the runner's files.
      DYETRACE_ISOLATION: sealed
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          # plan --base reads the study as it was in the merge commit's first parent.
          fetch-depth: 2
      - id: dyetrace
        uses: OWNER/dyetrace@main
        with:
          study: my-study
          frozen: true
      - name: Show what the pull request changes in the study
        if: ${{ !cancelled() && steps.dyetrace.outputs.status != '' }}
        run: dyetrace plan my-study --base HEAD^
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.dyetrace.outputs.status != '' }}
        with:
          name: dyetrace-reports
          path: ${{ steps.dyetrace.outputs.reports }}
