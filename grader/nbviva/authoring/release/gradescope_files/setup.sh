#!/usr/bin/env bash
set -euo pipefail
cd /autograder/source

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-pip libseccomp2

# The image's own Python may be too old, so uv gets the one that the exam was prepared with.
python3 -m pip install --target ../uv uv
../uv/bin/uv venv --python {{ python }} ../venv
../uv/bin/uv pip install --python ../venv --compile-bytecode -r requirements.txt

# A package that the solution needs and lacks must stop this build, and not fail the students.
# Importing the kernel also lists the fonts, which every submission would wait for.
export MPLCONFIGDIR=~/.cache/nbviva
../venv/bin/python -c 'import nbviva.kernel.inside.boot{% for module in exam.preload %}, {{ module }}{% endfor %}'
