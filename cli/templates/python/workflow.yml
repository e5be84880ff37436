# Builds the module and checks its fixtures. A fixture that fails is shown as an annotation.
name: Reprise
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -r requirements.txt
      # This takes the wheel for this system from vendor, and nothing from a package index.
      - run: pip install --no-index --no-deps --find-links vendor reprise-cli
      - run: reprise-game-py build rules.py --out game.wasm
      - run: reprise fixtures check --game game.wasm
      - run: reprise check pig --runs 10 --game game.wasm
      - run: pytest
