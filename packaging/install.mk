# Installing and packaging. LIB is the folder for libraries, under PREFIX.
PREFIX ?= /usr/local
LIB ?= lib
ZSH_FUNCTIONS ?= share/zsh/site-functions
STAGE := $(BUILD)/stage
NAMES := $(notdir $(BINARIES))
RELEASE := clgauge-$(VERSION)
FILL := sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIB@|$(LIB)|' -e 's|@VERSION@|$(VERSION)|' \
	-e 's|@NAMES@|$(NAMES)|' -e "s|@UP@|$$(echo '$(LIB)' | sed 's|[^/][^/]*|..|g')|"

.PHONY: staged install uninstall dist deb

# What is installed, as one tree that both install and uninstall walk. It is removed after either,
# so that `sudo make install` leaves nothing of root's in the build folder.
staged: all
	@rm -rf $(STAGE) && mkdir -p $(STAGE) && cd $(STAGE) && mkdir -p bin include share/man/man1 \
		share/bash-completion/completions $(ZSH_FUNCTIONS) $(LIB)/pkgconfig $(LIB)/cmake/clgauge
	@cp $(BINARIES) $(STAGE)/bin
	@cp include/clgauge.h $(STAGE)/include
	@cp -R $(SHARE) $(STAGE)/share
	@cp packaging/candidates $(STAGE)/share/clgauge
	@cp $(LIBRARY) $(STAGE)/$(LIB) && ln -s $(notdir $(LIBRARY)) $(STAGE)/$(LIB)/libclgauge.so
	@$(FILL) library/clgauge.pc.in > $(STAGE)/$(LIB)/pkgconfig/clgauge.pc
	@for name in clgauge-config clgauge-config-version; do \
		$(FILL) library/$$name.cmake.in > $(STAGE)/$(LIB)/cmake/clgauge/$$name.cmake; done
	@$(FILL) packaging/_clgauge.in > $(STAGE)/$(ZSH_FUNCTIONS)/_clgauge
	@$(FILL) packaging/clgauge.bash.in > $(STAGE)/share/bash-completion/completions/clgauge
	@packaging/manual $(BUILD)/bin/clgauge > $(STAGE)/share/man/man1/clgauge.1
	@for name in $(filter-out clgauge,$(NAMES)); do \
		ln -s clgauge.1 $(STAGE)/share/man/man1/$$name.1 && \
		ln -s clgauge $(STAGE)/share/bash-completion/completions/$$name; done

EACH_STAGED = (cd $(STAGE) && find . ! -type d) | while read -r file; do \
	from="$(STAGE)/$$file" to='$(DESTDIR)$(PREFIX)'"/$$file"; $(1) || exit; done

install: staged ## install under PREFIX (default /usr/local) and DESTDIR
	@umask 022 && $(call EACH_STAGED,mkdir -p "$${to%/*}" && rm -f "$$to" && cp -P "$$from" "$$to" && \
		{ [ -L "$$to" ] || chmod go+rX "$$to"; })
	@rm -rf $(STAGE)
	@[ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || ldconfig
	@echo 'installed under $(DESTDIR)$(PREFIX)'

uninstall: staged ## remove what install put there
	@$(call EACH_STAGED,rm -f "$$to")
	@rm -rf $(STAGE)
	@for folder in share/clgauge $(LIB)/cmake/clgauge; do to='$(DESTDIR)$(PREFIX)'/$$folder; \
		[ ! -d "$$to" ] || find "$$to" -type d -empty -delete; done

dist: ## pack the last commit as build/clgauge-VERSION.tar.gz
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ -o $(BUILD)/$(RELEASE).tar.gz HEAD

deb: dist | $(AFTER_SETUP) ## build the Debian packages of the last commit into build/deb
	rm -rf $(BUILD)/deb && mkdir $(BUILD)/deb && tar -xzf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD)/deb
	cd $(BUILD)/deb/$(RELEASE) && env -u MAKEFLAGS -u MAKELEVEL -u BUILD dpkg-buildpackage --no-sign
