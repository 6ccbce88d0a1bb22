name: Test and bundle

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test-and-bundle:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo python3 -B -c "from nimblebuilder.gui.shell import system; system.install_if_root(window=True)"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - name: Test
        run: python packaging/start.py test
      - name: Bundle
        run: python packaging/start.py bundle
      - name: Print a character with the bundle
        shell: bash
        run: |
          dist/nimblebuilder/nimblebuilder new --class Wizard:5 --fill -o hero.nimble
          dist/nimblebuilder/nimblebuilder export hero.nimble -o hero.pdf
          test -s hero.pdf
      - uses: actions/upload-artifact@v4
        with:
          name: NimbleBuilder-${{ runner.os }}
          path: dist/NimbleBuilder-*
          if-no-files-found: error
