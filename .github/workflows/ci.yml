name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.13
            3.15
      - run: bash .ci/run
        env:
          # Ubuntu's own Chromium is a snap, and the runner already has Chrome.
          HELDOUT_CHROMIUM: /usr/bin/google-chrome
          HELDOUT_SWEEP: "1"

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: python -m pip install --editable ".[test]"
      # Without a fork server each submission starts Python afresh, so the long grading tests stay on Linux.
      - run: >-
          python -m pytest -n auto tests/learner tests/grading/test_any_system.py
          tests/grading/teaching/test_new.py tests/grading/lms tests/datasets tests/ols tests/models tests/checks
