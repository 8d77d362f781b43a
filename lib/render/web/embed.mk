# Turns the scripts and style sheets of this folder into the C arrays that the renderers include.

EMBEDDED := $(addprefix $(BUILD)/embed/,svg/linked.css.inc svg/linked.js.inc explorer/page.html.inc \
	$(foreach file,linked.js linked.css,explorer/$(file).inc explorer/$(file).sha256.inc))
web_files = $(sort $(wildcard lib/render/web/$1))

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

$(BUILD)/web/explorer/linked.js: $(call web_files,explorer/*.js)
$(BUILD)/web/svg/linked.js: $(call web_files,svg/*.js)
$(BUILD)/web/%/linked.js: lib/render/web/link.awk $(call web_files,shared/*.js)
	@mkdir -p $(@D)
	LC_ALL=C awk -f $^ >$@

$(BUILD)/web/explorer/linked.css: $(call web_files,explorer/*.css)
$(BUILD)/web/svg/linked.css: $(call web_files,svg/*.css)
$(BUILD)/web/%/linked.css:
	@mkdir -p $(@D)
	cat $^ >$@
