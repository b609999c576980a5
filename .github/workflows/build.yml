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
  linux:
    runs-on: ubuntu-latest
    # The bundle needs at least the C library of the system that built it, so it is built on an old one.
    container: ubuntu:22.04
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git xz-utils
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash .ci/run
      - run: python3 packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: roc-explorer-linux
          path: dist/roc-explorer-*
          compression-level: 0
          if-no-files-found: error

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: python packaging/dev.py test
      - if: runner.os == 'Windows'
        run: choco upgrade nsis --yes --no-progress
      - run: python packaging/build.py
      - run: python packaging/check_bundle.py
      - uses: actions/upload-artifact@v4
        with:
          name: roc-explorer-${{ matrix.os }}
          path: dist/roc-explorer-*
          compression-level: 0
          if-no-files-found: error

  versions:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.x", libraries: newest }
          - { python: "3.11", libraries: oldest }
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - run: sudo apt-get update && sudo apt-get install -y fonts-liberation fonts-wqy-microhei poppler-utils postgresql
      - run: python packaging/versions.py ${{ matrix.libraries }}
