# `make help` lists the targets. CC, CFLAGS, CPPFLAGS, LDFLAGS and LDLIBS work as usual.

CFLAGS ?= -O2 -g
BUILD ?= build
ARGS ?=
RUN ?= results/latest

VERSION := $(shell sed -n 's/.*define CG_VERSION "\(.*\)"/\1/p' common/base/util.h)

# OpenCL comes from pkg-config, or else the first SDK that has it, or else the compiler's own paths.
ifeq ($(shell pkg-config --exists OpenCL 2>/dev/null && echo yes),yes)
OPENCL_CFLAGS := $(shell pkg-config --cflags OpenCL)
OPENCL_LIBS := $(shell pkg-config --libs OpenCL)
else
SDKS := $(CUDA_PATH) $(ROCM_PATH) $(ROCM_PATH:%=%/opencl) $(AMDAPPSDKROOT) $(INTELOCLSDKROOT)
SDK := $(patsubst %/include/CL/cl.h,%,$(firstword $(wildcard $(SDKS:%=%/include/CL/cl.h))))
SDK_LIBS := $(foreach lib,lib64 lib/x86_64 lib/x64 lib,$(wildcard $(SDK:%=%/$(lib)/libOpenCL.so)))
OPENCL_CFLAGS := $(SDK:%=-isystem %/include)
OPENCL_LIBS := $(foreach lib,$(dir $(firstword $(SDK_LIBS))),-L$(lib) -Xlinker -rpath=$(lib)) -lOpenCL
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion
OWN_FLAGS := -std=c23 -D_GNU_SOURCE -fPIC -Icommon -Iinclude $(OPENCL_CFLAGS) $(WARNINGS)
COMPILE = $(CC) $(OWN_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^
PROBE_FLAGS = $(OPENCL_CFLAGS) $(filter-out -l%,$(OPENCL_LIBS)) $(LDFLAGS)
HARNESS_LIBS := $(OPENCL_LIBS) -lcsv -lm -ldl -pthread

PROGRAMS := $(sort $(patsubst bench/%.c,%,$(wildcard bench/*.c)))
BINARIES := $(BUILD)/bin/clgauge $(PROGRAMS:%=$(BUILD)/bin/clgauge-%)
SHARE := $(BUILD)/share/clgauge
SHARED := $(patsubst scripts/%,$(SHARE)/%,$(wildcard scripts/*.gp scripts/*.sbatch)) \
	$(patsubst results/%,$(SHARE)/%,$(wildcard results/reference/*/*.csv))
HARNESS := $(BUILD)/obj/harness.a
LIBRARY := $(BUILD)/lib/libclgauge.so.0
objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))
# A program is bench/NAME.c, and what is in bench/NAME/ if it needs more files.
parts = $(call objects,$(wildcard bench/$(1).c bench/$(1)/*.c))

# Everything waits for this. So `make -j setup bench` compiles nothing before it can.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup bench plot clean help
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(BINARIES) $(LIBRARY) $(SHARED) ## build the programs into build/bin, and the library

setup: ## install the packages that are missing
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(PROBE_FLAGS)' \
		scripts/setup $(filter test lint deb,$(MAKECMDGOALS))

bench: all ## measure every device, plot and report; ARGS='--quick --device gpu' passes options on
	@CLGAUGE=$(BUILD)/bin/clgauge scripts/bench $(ARGS)

plot: all ## draw the latest run again, or RUN='DIR...'
	@CLGAUGE=$(BUILD)/bin/clgauge scripts/plot $(RUN)

clean: ## remove what was built; results stay
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 11

$(BUILD)/ready: | $(AFTER_SETUP)
	@scripts/setup --need-build $(CC) $(CPPFLAGS) $(CFLAGS) $(PROBE_FLAGS)
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.c.o: %.c | $(BUILD)/ready
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.o: $(BUILD)/generated/%.c | $(BUILD)/ready
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# A kernel or a style sheet becomes the string cg_source_NAME.
EMBEDDED := $(call objects,$(wildcard kernels/*.cl cli/*.css))
$(EMBEDDED): $(BUILD)/obj/%.o: % | $(BUILD)/ready
	@mkdir -p $(@D)
	printf 'const char cg_source_%s[] = {\n#embed <%s>\n, 0};\n' $(basename $(<F)) $< | \
		$(COMPILE) --embed-dir=. -c -o $@ -x c -

# The list of an executable's programs, whose names are in the name of the file.
$(BUILD)/generated/programs/%.c:
	@mkdir -p $(@D)
	@{ echo '#include "measure/case.h"'; \
	   printf 'extern const cg_program cg_program_%s;\n' $(subst +, ,$*); \
	   echo 'const cg_program *const cg_programs[] = {'; \
	   printf '&cg_program_%s,\n' $(subst +, ,$*); echo 'nullptr};'; } > $@

$(HARNESS): $(call objects,$(wildcard common/*/*.c kernels/*.cl))
	@rm -f $@
	$(AR) rcs $@ $^

ALL_PROGRAMS := $(call objects,programs/$(subst $() ,+,$(PROGRAMS))) $(call parts,*)
FRONT_END := $(call objects,$(filter-out cli/standalone.c,$(wildcard cli/*.c cli/*.css)))

$(BUILD)/bin/clgauge: $(FRONT_END) $(ALL_PROGRAMS) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) -ljansson $(HARNESS_LIBS) $(LDLIBS)

$(BUILD)/bin/clgauge-%: $(call objects,cli/standalone.c programs/%) $$(call parts,$$*) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) $(HARNESS_LIBS) $(LDLIBS)

$(LIBRARY): $(call objects,$(wildcard library/*.c)) $(HARNESS) | library/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(@F),--version-script,library/exports.map $(HARNESS_LIBS) $(LDLIBS)

$(SHARE)/%: scripts/%
	@mkdir -p $(@D) && cp $< $@
$(SHARE)/%: results/%
	@mkdir -p $(@D) && cp $< $@

include packaging/install.mk tests/checks.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
