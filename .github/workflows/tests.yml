name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements-dev.txt
      - name: Install what Qt loads
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core fonts-wqy-microhei
      - run: python run.py test

  installer:
    runs-on: windows-2022
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements-dev.txt
      - run: choco install nsis --no-progress -y
      - run: python run.py installer
      - name: Install it, and run the demo
        run: |
          Start-Process -Wait (Get-Item dist/footwall-*-setup.exe) /S
          & "$env:LOCALAPPDATA/Programs/Footwall/footwall.exe" demo --out reports --pdf --docx
      - uses: actions/upload-artifact@v4
        with:
          name: footwall-setup
          path: dist/footwall-*-setup.exe
