name: Public checks

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: {{ (exam.settings.rules.python or python) | tojson }}
          cache: pip
      - run: pip install -r requirements.txt
      - run: nbviva check --github --junit junit.xml
      - uses: actions/upload-artifact@v5
        if: always()
        with:
          name: junit
          path: junit.xml
