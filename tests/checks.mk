# The tests and the linters.
UNIT_TESTS := $(basename $(wildcard tests/unit/*.c))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
C_FILES := $(wildcard $(addsuffix /*.[ch],bench bench/* cli common common/* include library tests/* examples/*))
SHELL_FILES := $(filter-out %.gp,$(wildcard scripts/* tests/*.sh tests/*/*.sh)) .ci/run tests/run \
	packaging/manual packaging/candidates packaging/clgauge.bash.in
CLANG_SUFFIX ?= -22
TIDY := clang-tidy$(CLANG_SUFFIX) --quiet

.PHONY: test lint

test: all $(BUILD)/tests/layer.so ## run the tests, or with ARGS=WORD those whose names have it
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(CFLAGS) $(SANITIZERS)' \
		all $(UNIT_TESTS:%=$(BUILD)/sanitized/%)
	@BUILD=$(BUILD) tests/run $(ARGS)

lint: $(BUILD)/ready ## run each language's linters and strict compiler; `make setup lint` gets them
	clang-format$(CLANG_SUFFIX) --dry-run --Werror $(C_FILES) examples/cpp/*.cpp
	@for compiler in gcc clang$(CLANG_SUFFIX); do echo "$$compiler $(WARNINGS) -Werror"; \
		$$compiler $(OWN_FLAGS) -Icli -Ibench -Werror -fsyntax-only $(filter %.c,$(C_FILES)) || exit; done
	@echo $(TIDY); printf '%s\n' $(filter %.c,$(C_FILES)) | \
		xargs -P "$$(nproc)" -I FILE $(TIDY) FILE -- $(OWN_FLAGS) -Icli -Ibench -fno-caret-diagnostics
	$(TIDY) examples/cpp/*.cpp -- -std=c++23 -Iinclude $(WARNINGS) -Werror \
		--gcc-install-dir="$$(dirname "$$(g++ -print-libgcc-file-name)")"
	shellcheck -x $(SHELL_FILES)
	zsh -n packaging/_clgauge.in
	yamllint --strict .github
	cd examples/node && npm run --silent lint
	javac -Xlint:all -Werror -cp /usr/share/java/jna.jar -d $(BUILD)/java examples/java/*.java
	checkstyle -c tests/checkstyle.xml examples/java

$(BUILD)/obj/tests/%: OWN_FLAGS += -Icli -Ibench

$(BUILD)/tests/unit/%: $(call objects,tests/unit/%.c cli/diagnosis.c bench/memory/levels.c) \
	$(call objects,$(wildcard bench/matrix/*.c)) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) -lcmocka -ljansson $(HARNESS_LIBS) $(LDLIBS)

$(BUILD)/tests/layer.so: $(wildcard tests/layer/*) | $(BUILD)/ready
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -shared -o $@ $(filter %.c,$^) -lm
