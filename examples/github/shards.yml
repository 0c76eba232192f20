# Spreads a large study over four runners, then judges the whole.
# dyetrace is not published. Replace OWNER with the owner of your copy of it, and main with a commit.
name: dyetrace in shards
on: pull_request

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: dyetrace
        uses: OWNER/dyetrace@main
        with:
          study: my-study
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      # Captures hold the apps' own prompts, and whoever can read the repository can download an artifact.
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ steps.dyetrace.outputs.results }}
          retention-days: 1

  merge:
    needs: shard
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - id: dyetrace
        uses: OWNER/dyetrace@main
        with:
          study: my-study
          merge: ${{ runner.temp }}/shards
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.dyetrace.outputs.status != '' }}
        with:
          name: dyetrace-reports
          path: ${{ steps.dyetrace.outputs.reports }}
