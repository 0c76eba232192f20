# Extends a history with the week's new releases, commits it, and publishes it with fresh results on GitHub Pages.
# dyetrace is not published. Replace OWNER with the owner of your copy of it, and main with a commit.
name: dyetrace atlas
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pages: write
  id-token: write

concurrency: atlas

jobs:
  atlas:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    environment: github-pages
    env:
      DYETRACE_ISOLATION: namespaces
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with:
          repository: OWNER/dyetrace
          ref: main
          path: .dyetrace/source
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: .dyetrace/source/go.mod
          cache-dependency-path: .dyetrace/source/go.sum
      - run: go install -C .dyetrace/source ./cmd/dyetrace
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Make the first history yourself, with --from.
      - run: dyetrace history my-study --agent claude --update --cache-limit 8GB
      - run: dyetrace run my-study --out .dyetrace/results
      - run: dyetrace publish .dyetrace/results my-study/*.history.json --out .dyetrace/atlas
      # Status 3 says that a history has no captures to check.
      - run: dyetrace verify .dyetrace/atlas || test $? = 3
      - name: Commit the history
        run: |
          git add my-study/*.history.json
          git diff --cached --quiet || git -c user.name=dyetrace -c user.email=dyetrace@example.com commit -m 'Extend the history'
          git push
      - uses: actions/upload-pages-artifact@v4
        with:
          path: .dyetrace/atlas
      - uses: actions/deploy-pages@v4
