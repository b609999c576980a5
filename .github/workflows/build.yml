name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # An older Ubuntu, because the bundle needs at least the C library of the system that built it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip

      - name: Check and test, with real windows
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/dev.py test

      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco upgrade innosetup --yes --no-progress
      - name: Build
        run: python packaging/build.py
      - name: Check the bundle
        if: runner.os != 'Linux'
        run: python packaging/check_bundle.py

      - uses: actions/upload-artifact@v4
        with:
          name: roc-explorer-${{ runner.os }}
          path: dist/roc-explorer-*
          compression-level: 0
          if-no-files-found: error
