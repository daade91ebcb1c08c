# Everything runs in .env/, which the first command builds. It needs only Python, make and git.

ENV := $(CURDIR)/.env
MAMBA := $(shell command -v micromamba 2>/dev/null || echo "$(CURDIR)/.tools/env/bin/micromamba")
RUN := "$(MAMBA)" run --prefix "$(ENV)"
READY := .env/.ready

export RETICULATE_PYTHON := $(ENV)/bin/python
export PYTHONNOUSERSITE := 1
# uv installs no bytecode, and without any, each import of TensorFlow takes twice as long.
unexport PYTHONDONTWRITEBYTECODE
# The tests install several copies of the engine, which would each compile its kernels again.
export NUMBA_CACHE_DIR := $(ENV)/kernels
export R_LIBS_USER := $(ENV)/lib/R/library
# From its usual small heap, R spends a second on collecting garbage as its packages load.
export R_NSIZE := 4M

.PHONY: report report-python report-r tutorial replication quick test test-python test-r test-oldest test-windows lint bench data docs shell r-package pytorch mamba clean

# The report from R is the shorter, so it takes only the time that the other leaves on two cores.
# They share one activation, as two at the same moment would contend for micromamba's lock.
report: $(READY)
	@$(RUN) $(MAKE) --no-print-directory --jobs 2 RUN= report-python report-r

report-python: $(READY)
	$(RUN) python scripts/make_report.py

# Compiling R code takes longer than it saves in one report.
report-r: R_INSTALL_FLAGS := --no-byte-compile
report-r: export R_ENABLE_JIT := 0
report-r: r-package
	@echo "Training the original evaluator from R, for its own report"
	nice -n 19 $(RUN) quarto render reports/workflow.qmd > .env/workflow.log 2>&1 || { cat .env/workflow.log; exit 1; }
	@echo "Wrote reports/_output/workflow.html"

tutorial: r-package
	$(RUN) quarto render docs/tutorial.qmd

replication: $(READY)
	$(RUN) python scripts/make_replication.py

# The rules, the exact results and the saved files, with no R, Quarto or browser.
QUICK := tests/game/test_rules.py tests/game/test_positions.py tests/agents/test_built_in.py \
  tests/analysis/test_exact.py tests/analysis/test_audit.py tests/simulation tests/files/test_saving.py
quick: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) lint-imports
	$(RUN) pytest --quiet --numprocesses 2 --dist loadfile -m "not r and not quarto and not browser" $(QUICK)

# These run jobs side by side, and a library's idle threads would spin on their cores.
ONE_THREAD := OMP_NUM_THREADS OPENBLAS_NUM_THREADS TF_NUM_INTRAOP_THREADS TF_NUM_INTEROP_THREADS
SIDE_BY_SIDE := report-python report-r test-python test-r test-oldest
$(foreach name,$(ONE_THREAD),$(eval $(SIDE_BY_SIDE): export $(name) := 1))

test: test-python test-r

test-python: r-package pytorch
	$(RUN) pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-r: r-package
	$(RUN) Rscript scripts/check_r_package.R

# The lowest versions that pyproject.toml allows, and then the Keras that Colab has.
OLDEST := $(CURDIR)/.tools/oldest
IN_OLDEST := --quiet --python "$(OLDEST)/bin/python"
test-oldest: r-package
	"$(MAMBA)" create --yes --quiet --prefix "$(OLDEST)" --override-channels --channel conda-forge python=3.11
	$(RUN) uv pip install $(IN_OLDEST) --resolution lowest-direct .
	$(RUN) uv pip install $(IN_OLDEST) hypothesis pytest
	$(RUN) "$(OLDEST)/bin/python" -m pytest tests/files tests/test_docs.py tests/test_help.py \
	  -k "README or train_evaluator or version_1 or libraries or test_read_games or test_read_found or test_a_frozen"
	$(RUN) uv pip install $(IN_OLDEST) "keras==3.13.*"
	$(RUN) "$(OLDEST)/bin/python" -m pytest tests/files -k "test_version_1_files or bundled_network"

test-windows: $(READY)
	MAMBA="$(MAMBA)" $(RUN) bash scripts/test_windows.sh

lint: r-package
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) Rscript scripts/lint.R

bench: $(READY)
	$(RUN) uv pip install --quiet --python "$(ENV)/bin/python" --editable ".[bench]"
	$(RUN) python tests/benchmarks/peers.py
	$(RUN) python tests/benchmarks/solver.py
	$(RUN) python tests/benchmarks/mistake_rates.py
	$(RUN) python tests/benchmarks/environment.py
	$(RUN) python tests/benchmarks/programs.py
	$(RUN) python tests/benchmarks/ladder.py
	$(RUN) python tests/benchmarks/connect_four_class.py
	$(RUN) python tests/benchmarks/networks.py

data: $(READY)
	$(RUN) python scripts/make_data.py

docs: $(READY)
	$(RUN) Rscript -e 'roxygen2::roxygenise("r", load_code = "source")'
	$(RUN) python scripts/make_readme_figure.py

shell: r-package
	$(RUN) "$${SHELL:-sh}"

r-package: $(READY)
	$(RUN) R CMD INSTALL --no-test-load $(R_INSTALL_FLAGS) r > .env/r-install.log 2>&1 || { cat .env/r-install.log; exit 1; }

.env/.conda: environment.yml | mamba
	"$(MAMBA)" $(if $(wildcard .env/conda-meta),install,create) --yes --quiet --prefix "$(ENV)" --file environment.yml
	sh scripts/mend_environment.sh "$(ENV)"
	touch $@

$(READY): .env/.conda pyproject.toml
	$(RUN) uv pip install --quiet --python "$(ENV)/bin/python" --editable ".[r,report,dask,gym,dev]"
	touch $@

# Only the tests use PyTorch. In .env/ it would replace NumPy and the BLAS and OpenMP libraries, so
# it has a prefix of its own, which Python searches last. Its old setuptools makes pygame warn.
TORCH := $(CURDIR)/.tools/torch
PACKAGES := import sysconfig; print(sysconfig.get_path("purelib"))
pytorch: .env/.torch
.env/.torch: .env/.conda
	"$(MAMBA)" create --yes --quiet --prefix "$(TORCH)" --override-channels --channel conda-forge \
	  $$(grep -o 'python=[0-9.]*' environment.yml) pytorch-cpu nomkl
	"$(MAMBA)" remove --yes --quiet --force --prefix "$(TORCH)" setuptools
	"$(TORCH)/bin/python" -c '$(PACKAGES)' > "$$("$(ENV)/bin/python" -c '$(PACKAGES)')/pytorch.pth"
	touch $@

mamba:
	@test -x "$(MAMBA)" || "$$(command -v python3 || command -v python)" scripts/get_micromamba.py .tools

clean:
	rm -rf .env .tools reports/_output
