# Audits an MCP server on each pull request, and fails on a new loss or a broken token budget.
# dyetrace is not published. Replace OWNER with the owner of your copy of it, and main with a commit.
name: dyetrace
on:
  pull_request:
  # Pull requests can use the caches that this run saves.
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: npm ci
      - id: dyetrace
        uses: OWNER/dyetrace@main
        with:
          server: node server.js
          baseline: mcp-baseline.json
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.dyetrace.outputs.status != '' }}
        with:
          name: dyetrace-reports
          path: ${{ steps.dyetrace.outputs.reports }}
