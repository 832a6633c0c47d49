PYTHON ?= python3

.PHONY: check lab

check: .venv/installed
	.venv/bin/nbviva check $(if $(TASK),--task "$(TASK)")

lab: .venv/installed
	.venv/bin/pip install --quiet jupyterlab
	.venv/bin/jupyter lab

.venv/installed: requirements.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet -r requirements.txt
	touch $@
