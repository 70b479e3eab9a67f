---
name: CI
"on": [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container: gcc:16
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: lukka/get-cmake@latest
        with:
          cmakeVersion: ~4.4.0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
