# make install, make uninstall   under these folders, with DESTDIR in front of each
# make dist                      build/fg-tools-VERSION.tar.gz
# make deb                       build/fg-tools_VERSION_ARCH.deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
BASHCOMPDIR ?= $(DATADIR)/bash-completion/completions
ZSHCOMPDIR ?= $(DATADIR)/zsh/site-functions
FISHCOMPDIR ?= $(DATADIR)/fish/vendor_completions.d
INSTALL ?= install

# libfg.pc needs whole paths, and not every shell expands the ~ of PREFIX=~/.local.
absolute = $(if $(filter /%,$(firstword $1 /)),$1,$(if \
	$(filter ~ ~/%,$(firstword $1)),$(HOME)$(subst :~,,:$1),$(CURDIR)/$1))
# A folder may have blanks and quotes in its name, so it never meets make's functions for lists.
staged = $(call quote,$(DESTDIR)$(call absolute,$1))

# $(call each_installed,ACTION) calls it with a mode, a folder and the files that go there.
define each_installed
$(call $1,755,$(BINDIR),$(COMMANDS))
$(call $1,644,$(INCLUDEDIR),lib/fg.h)
$(call $1,644,$(LIBDIR),$(BUILD)/libfg.a $(ARCHIVE) $(SHARED))
$(call $1,644,$(MANDIR)/man1,$(wildcard man/*.1))
$(call $1,644,$(MANDIR)/man3,$(wildcard man/*.3) $(MAN_LINKS))
$(call $1,644,$(MANDIR)/man5,$(wildcard man/*.5))
$(call $1,644,$(MANDIR)/man7,$(wildcard man/*.7))
$(call $1,644,$(DATADIR)/fg-tools/examples,$(wildcard man/examples/*))
$(call $1,644,$(BASHCOMPDIR),$(BASH_COMPLETIONS))
$(call $1,644,$(ZSHCOMPDIR),$(ZSH_COMPLETIONS))
$(call $1,644,$(FISHCOMPDIR),$(FISH_COMPLETIONS))
endef
put = $(if $3,$(INSTALL) -D -m $1 -t $(call staged,$2) $3)
take = $(if $3,rm -f $(foreach file,$(notdir $3),$(call staged,$2/$(file))))

# pkg-config splits paths as a shell does.
pc_path = printf '%s=%s\n' $1 $(call quote,$(call absolute,$2)) | sed 's/[ "'\''\\\#]/\\&/g'
# Requires.private would make even a dynamic link need the other libraries' development packages.
define print_pc
$(call pc_path,prefix,$(PREFIX)); $(call pc_path,includedir,$(INCLUDEDIR)); \
$(call pc_path,libdir,$(LIBDIR)); \
printf '%s\n' '' 'Name: libfg' 'Description: Merge, filter and draw stack profiles' \
	'Version: $(VERSION)' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lfg' \
	'Libs.private: $(STATIC_LIBS) -pthread'
endef

# The loader looks in folders such as /usr/local/lib only through its cache.
update_loader = $(if $(DESTDIR),,if ldconfig -vNX 2>/dev/null | cut -d: -f1 | \
	grep -qxF $(call staged,$(LIBDIR)); then ldconfig || :; fi)

.PHONY: install uninstall dist deb

install: all
	$(call each_installed,put)
	ln -sf $(notdir $(SHARED)) $(call staged,$(LIBDIR)/$(SONAME))
	ln -sf $(SONAME) $(call staged,$(LIBDIR)/libfg.so)
	@{ $(print_pc); } | $(INSTALL) -D -m 644 /dev/stdin $(call staged,$(PKGCONFIGDIR)/libfg.pc)
	@$(update_loader)

uninstall:
	$(call each_installed,take)
	$(call take,,$(LIBDIR),$(SHARED_LINKS))
	$(call take,,$(PKGCONFIGDIR),libfg.pc)
	@rmdir $(call staged,$(DATADIR)/fg-tools)/examples $(call staged,$(DATADIR)/fg-tools) 2>/dev/null || :
	@$(update_loader)

dist:
	@mkdir -p $(BUILD)
	.make/dist fg-tools-$(VERSION) $(BUILD)

DEB_ROOT = $(BUILD)/deb/debian/fg-tools

# Every folder is named, so that none of the caller's own reaches the package.
deb: all
	rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR=$(DEB_ROOT) PREFIX=/usr BINDIR=/usr/bin INCLUDEDIR=/usr/include \
		LIBDIR=/usr/lib/"$$(dpkg-architecture -qDEB_HOST_MULTIARCH)" \
		PKGCONFIGDIR='$$(LIBDIR)/pkgconfig' DATADIR=/usr/share MANDIR=/usr/share/man \
		BASHCOMPDIR=/usr/share/bash-completion/completions \
		ZSHCOMPDIR=/usr/share/zsh/vendor-completions \
		FISHCOMPDIR=/usr/share/fish/vendor_completions.d
	.make/deb $(VERSION) $(BUILD)
