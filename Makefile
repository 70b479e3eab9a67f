# `make help` lists the targets. CC, CFLAGS, CPPFLAGS, LDFLAGS and LDLIBS work as usual.

CFLAGS ?= -O2 -g
BUILD ?= build
ARGS ?=
RUN ?= results/latest
PREFIX ?= /usr/local

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion
OWN_FLAGS := -std=c11 -D_GNU_SOURCE -Icommon $(WARNINGS)
COMPILE = $(CC) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^
HARNESS_LIBS := -lOpenCL -lcsv -lm -ldl

PROGRAMS := $(sort $(patsubst bench/%.c,%,$(wildcard bench/*.c)))
BINARIES := $(BUILD)/bin/clgauge $(PROGRAMS:%=$(BUILD)/bin/clgauge-%)
SHARE := $(BUILD)/share/clgauge
SHARED := $(patsubst scripts/%,$(SHARE)/%,$(wildcard scripts/*.gp scripts/*.sbatch)) \
	$(patsubst results/%,$(SHARE)/%,$(wildcard results/reference/*/*.csv))
HARNESS := $(BUILD)/libclgauge.a
objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))

UNIT_TESTS := $(basename $(wildcard tests/unit/*.c))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
C_FILES := $(wildcard $(addsuffix /*.[ch],bench cli common common/* tests/*))
SHELL_FILES := $(filter-out %.gp,$(wildcard scripts/* .ci/run tests/run tests/*.sh tests/*/*.sh))
# Everything waits for this. So `make -j setup bench` compiles nothing before it can.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup bench plot test lint install clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BINARIES) $(SHARED) ## build the programs into build/bin

setup: ## install the packages that are missing
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS)' \
		scripts/setup $(filter test lint,$(MAKECMDGOALS))

bench: all ## measure every device, plot and report; ARGS='--quick --device gpu' passes options on
	@CLGAUGE=$(BUILD)/bin/clgauge scripts/bench $(ARGS)

plot: all ## draw the latest run again, or RUN='DIR...'
	@CLGAUGE=$(BUILD)/bin/clgauge scripts/plot $(RUN)

test: all $(BUILD)/tests/layer.so ## run the tests, or with ARGS=WORD those whose names have it
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CFLAGS='$(CFLAGS) $(SANITIZERS)' \
		all $(UNIT_TESTS:%=$(BUILD)/sanitized/%)
	@BUILD=$(BUILD) tests/run $(ARGS)

lint: | $(AFTER_SETUP) ## check the format, and run clang-tidy, shellcheck and the compiler's warnings
	clang-format --dry-run --Werror $(C_FILES)
	$(COMPILE) -Icli -Werror -fsyntax-only $(filter %.c,$(C_FILES))
	printf '%s\n' $(filter %.c,$(C_FILES)) | \
		xargs -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- $(OWN_FLAGS) -Icli $(CPPFLAGS)
	shellcheck -x $(SHELL_FILES)

install: all ## copy the programs, plot scripts and reference runs under PREFIX (and DESTDIR)
	mkdir -p '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/share'
	install $(BINARIES) '$(DESTDIR)$(PREFIX)/bin'
	cp -R $(SHARE) '$(DESTDIR)$(PREFIX)/share'
	chmod -R go+rX '$(DESTDIR)$(PREFIX)/share/clgauge'

clean: ## remove what was built; results stay
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 9

$(BUILD)/ready: | $(AFTER_SETUP)
	@scripts/setup --need-build $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.c.o: %.c | $(BUILD)/ready
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.o: $(BUILD)/generated/%.c | $(BUILD)/ready
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# A kernel or a style sheet becomes the string cg_source_NAME.
define EMBED
@mkdir -p $(@D)
@{ echo 'const char cg_source_$*[] = {'; od -An -v -to1 $< | sed "s/ \([0-7]*\)/'\\\\\1',/g"; \
   echo '0};'; } > $@
endef
$(BUILD)/generated/kernels/%.cl.c: kernels/%.cl
	$(EMBED)
$(BUILD)/generated/cli/%.css.c: cli/%.css
	$(EMBED)

# The list of an executable's programs, whose names are in the name of the file.
$(BUILD)/generated/programs/%.c:
	@mkdir -p $(@D)
	@{ echo '#include "measure/case.h"'; \
	   printf 'extern const cg_program cg_program_%s;\n' $(subst +, ,$*); \
	   echo 'const cg_program *const cg_programs[] = {'; \
	   printf '&cg_program_%s,\n' $(subst +, ,$*); echo '0};'; } > $@

$(HARNESS): $(call objects,$(wildcard common/*/*.c kernels/*.cl))
	@rm -f $@
	$(AR) rcs $@ $^

ALL_PROGRAMS := $(call objects,programs/$(subst $() ,+,$(PROGRAMS)) $(PROGRAMS:%=bench/%.c))
FRONT_END := $(call objects,$(filter-out cli/standalone.c,$(wildcard cli/*.c cli/*.css)))

$(BUILD)/bin/clgauge: $(FRONT_END) $(ALL_PROGRAMS) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) -ljansson $(HARNESS_LIBS) $(LDLIBS)

$(BUILD)/bin/clgauge-%: $(call objects,cli/standalone.c programs/% bench/%.c) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) $(HARNESS_LIBS) $(LDLIBS)

$(BUILD)/obj/tests/%: OWN_FLAGS += -Icli

$(BUILD)/tests/unit/%: $(call objects,tests/unit/%.c cli/diagnosis.c) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) -lcmocka $(HARNESS_LIBS) $(LDLIBS)

$(BUILD)/tests/layer.so: $(wildcard tests/layer/*) | $(BUILD)/ready
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -shared -fPIC -o $@ $(filter %.c,$^) -lm

$(SHARE)/%: scripts/%
	@mkdir -p $(@D) && cp $< $@
$(SHARE)/%: results/%
	@mkdir -p $(@D) && cp $< $@

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
