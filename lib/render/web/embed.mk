# Turns the scripts and style sheets of this folder into the C arrays that the renderers include.

SHARED_MODULES := $(sort $(wildcard lib/render/web/shared/*.js))
EXPLORER_MODULES := $(sort $(wildcard lib/render/web/explorer/*.js))
EMBEDDED := $(addprefix $(BUILD)/embed/,svg/flame.css.inc svg/flame.js.inc explorer/page.html.inc \
	$(foreach file,linked.js linked.css,explorer/$(file).inc explorer/$(file).sha256.inc))

# A web file as the items of a C array: static const unsigned char x[] = { #include "NAME.inc" }.
$(BUILD)/embed/%.inc: $(BUILD)/web/%
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

# The same of its hash, by which a page's Content-Security-Policy allows it.
$(BUILD)/embed/%.sha256.inc: $(BUILD)/web/%
	@mkdir -p $(@D)
	sha256sum <$< | sed 's/ .*//; s/../0x&,/g' >$@

$(BUILD)/web/%: lib/render/web/%
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/web/explorer/linked.js: lib/render/web/link.awk $(SHARED_MODULES) $(EXPLORER_MODULES)
	@mkdir -p $(@D)
	LC_ALL=C awk -f $^ >$@

$(BUILD)/web/explorer/linked.css: $(sort $(wildcard lib/render/web/explorer/*.css))
	@mkdir -p $(@D)
	cat $^ >$@
