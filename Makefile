# Short commands over CMake's presets. Each installs the Debian or Ubuntu packages that it lacks.
#
#   make               build the library, graphtool and the tests in build/release
#   make demo          find the communities of a small real graph
#   make packages      pack a .deb and a tarball in build/release/packages
#   make wheel         write a manylinux wheel to dist/, with micromamba and CUDA 13
#   make test          run the tests and the examples
#   make sanitize      run them under AddressSanitizer and UndefinedBehaviorSanitizer
#   make test-python   test misuse, limits, Ctrl-C and downloads, and results against Python's
#   make test-browser  open reports and pictures in Debian's headless Chromium
#   make test-install  install by each route outside the checkout, and run Louvain there
#   make test-wheel    install that wheel in an otherwise empty root, and run the manual's Python
#   make test-abi      check that the ABI, the flags and the JSON keys keep the records in abi/
#   make test-docs     run the manual's commands, and check its links and that docs/api.md is fresh
#   make test-kernels  check that each kernel fits six architectures, in the wheel and with -G
#   make test-gpu      run every part of tests/run-on-gpu, in Release, with -G and from PTX
#   make coverage      run both suites on the CPU, and fail below 90% of the lines
#   make fuzz          fuzz each parser for FUZZ_SECONDS, by default 600
#   make lint          check the includes, and all source with clang-format, clang-tidy, ruff and mypy
#   make format        format all source
#   make records       renew the records in abi/
#   make api           renew docs/api.md from the headers
#   make clean         remove build/
#
# PRESET=debug or PRESET=cpu chooses another build for make, demo, packages, test, test-python,
# test-browser, test-install and test-docs.

PRESET := release
BUILD_PACKAGES := build-essential cmake ninja-build pkg-config zlib1g-dev libarchive-dev \
	libzstd-dev libexpat1-dev libutf8proc-dev libjansson-dev libgraphblas-dev libcriterion-dev \
	libopenblas-dev libdeflate-dev locales
TEST_PACKAGES := libhdf5-dev libopenmpi-dev openmpi-bin python3
BROWSER_PACKAGES := chromium-headless-shell fonts-dejavu-core
PACKING_PACKAGES := dpkg-dev file
INSTALL_TEST_PACKAGES := $(PACKING_PACKAGES) git man-db
ABI_PACKAGES := abigail-tools python3
# clang-tidy cannot read GCC's omp.h, so it needs LLVM's.
LINT_PACKAGES := git clang-format clang-tidy libomp-dev libopenmpi-dev python3-venv
FUZZ_PACKAGES := clang libclang-rt-dev libhdf5-dev libomp-dev
FUZZ_SECONDS := 600
VENV := build/venv
TEST_SCRIPTS := PYTHONPATH=$(CURDIR)/scripts python3 -m unittest discover -s tests/scripts
WHEEL_ARCHITECTURES := 75 80 86 89 90 120
GPU_SUITE := tour small large-graphs large-search large-faults full-size
GPU_SANITIZERS := memcheck racecheck initcheck synccheck \
	memcheck-search memcheck-graphs memcheck-pca

# Ninja does the parallel work, and two runs of apt-get would collide.
.NOTPARALLEL:
.PHONY: all configure demo packages test test-packages test-python test-install test-abi test-docs \
	test-browser test-gpu coverage sanitize fuzz lint lint-layers lint-c lint-python lint-packages format \
	abi-build records api wheel test-wheel test-kernels clean

all: configure
	cmake --build --preset $(PRESET)

configure:
	@scripts/install-packages $(BUILD_PACKAGES)
	cmake --preset $(PRESET) --log-level=NOTICE

demo: configure
	cmake --build --preset $(PRESET) --target graphtool
	build/$(PRESET)/graphtool louvain datasets/lesmis.tsv

packages: configure
	@scripts/install-packages $(PACKING_PACKAGES)
	cmake --build --preset $(PRESET) --target graph_static graphtool_man_page
	cpack --config build/$(PRESET)/CPackConfig.cmake

wheel:
	python/wheel/build

test-packages:
	@scripts/install-packages $(TEST_PACKAGES)

# CTest hides the output of a test that passes, and Criterion that of a case that it skips.
test: test-packages all
	CRITERION_VERBOSITY_LEVEL=1 ctest --test-dir build/$(PRESET) --verbose --no-tests=error

test-python: test-packages all $(VENV)/installed
	GRAPHTOOL=build/$(PRESET)/graphtool $(VENV)/bin/python -m unittest discover -s tests/python

test-browser: test-packages all
	@scripts/install-packages $(BROWSER_PACKAGES)
	GRAPHTOOL=build/$(PRESET)/graphtool PYTHONPATH=tests/python python3 -m unittest discover -s tests/browser

test-install: test-packages all
	@scripts/install-packages $(INSTALL_TEST_PACKAGES)
	tests/install/check build/$(PRESET)

test-wheel:
	python/wheel/check dist/libgraph-*.whl

abi-build:
	@scripts/install-packages $(ABI_PACKAGES)
	@$(MAKE) --no-print-directory all PRESET=abi

test-abi: abi-build
	$(TEST_SCRIPTS) -p test_freeze.py
	scripts/freeze.py build/abi

records: abi-build
	scripts/freeze.py build/abi --renew

test-docs: test-packages all
	$(TEST_SCRIPTS) -p test_run_docs.py
	scripts/api_reference.py | diff -u docs/api.md - || \
		{ echo "docs/api.md is stale; run make api." >&2; exit 1; }
	scripts/run_docs.py build/$(PRESET) README.md CHANGELOG.md docs/*.md datasets/README.md

api:
	scripts/api_reference.py >docs/api.md

test-kernels: all $(VENV)/installed
	python3 -m zipfile --extract dist/libgraph-*.whl build/wheel/extracted
	for capability in $(WHEEL_ARCHITECTURES); do tests/launcher/check-resources $$capability \
		build/wheel/extracted/libgraph/libgraph.so.0 || exit; done
	tests/launcher/check-debug-resources $(WHEEL_ARCHITECTURES)

test-gpu:
	@for preset in release debug-kernels ptx; do \
		$(MAKE) --no-print-directory all PRESET=$$preset || exit; done
	tests/run-on-gpu build/release $(GPU_SUITE) overflow capped calls ranks $(GPU_SANITIZERS)
	tests/run-on-gpu build/debug-kernels $(GPU_SUITE)
	tests/run-on-gpu build/ptx tour small

coverage: $(VENV)/installed
	@[ ! -d build/coverage ] || find build/coverage -name '*.gcda' -delete
	$(MAKE) --no-print-directory test test-python PRESET=coverage
	$(VENV)/bin/gcovr build/coverage --filter src/ --filter tools/ --fail-under-line 90 \
		--merge-mode-functions merge-use-line-min --gcov-ignore-parse-errors all

fuzz: $(VENV)/installed
	@scripts/install-packages $(FUZZ_PACKAGES)
	@$(MAKE) --no-print-directory all PRESET=fuzz
	$(VENV)/bin/python fuzz/seeds.py build/fuzz/corpus
	fuzz/run $(FUZZ_SECONDS)

# Without these options a sanitizer's report leaves the case passing. The long cases of the
# search and of PCA would take a quarter of an hour here, and their short ones take the same paths.
SANITIZED := $(if $(GRAPH_FULL_SIZE),*/*,!(large_@(search_same_bytes|recall|pca)_cpu)/*)
sanitize:
	ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=halt_on_error=1 \
		CRITERION_TEST_PATTERN='$(SANITIZED)' \
		$(MAKE) --no-print-directory test PRESET=sanitize

lint: lint-layers lint-c lint-python

lint-layers:
	$(TEST_SCRIPTS) -p test_check_layers.py
	scripts/check_layers.py

lint-c: lint-packages
	@$(MAKE) --no-print-directory configure PRESET=release
	@$(MAKE) --no-print-directory configure PRESET=sanitize
	scripts/list-sources c h cpp hpp cu cuh | xargs -0 clang-format --dry-run --Werror
	scripts/tidy build/release build/sanitize

lint-python: $(VENV)/installed
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	scripts/list-sources py | xargs -0 $(VENV)/bin/mypy

lint-packages:
	@scripts/install-packages $(LINT_PACKAGES)

format: $(VENV)/installed
	scripts/list-sources c h cpp hpp cu cuh | xargs -0 clang-format -i
	$(VENV)/bin/ruff format .

$(VENV)/installed: .ci/requirements.txt | lint-packages
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

clean:
	rm -rf build
