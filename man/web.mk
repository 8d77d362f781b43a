# The manual for a browser. man/web/ is committed so that README.md can link to it: `make web-manual`
# writes it, and `make lint` checks that it is current.
#
# A page is HTML in a .md file, which forges render. mandoc's own Markdown has no tables or links.

.PHONY: $(BUILD)/web-manual web-manual lint-web-manual

# mandoc links to the first address if the page is in its working folder, and else to the second.
# sed drops the header, the footer and the links of words to themselves, and fills empty lines, at
# which Markdown would end the HTML.
$(BUILD)/web-manual: | $(AFTER_SETUP)
	@rm -rf $@ && mkdir -p $@
	@for page in $(notdir $(wildcard man/*.[1-9])); do \
		echo "<!-- Written by 'make web-manual' from man/$$page; edit that. -->" >$@/$$page.md; \
		(cd man && mandoc -Thtml -O 'fragment,man=%N.%S.md;https://manpages.debian.org/%N.%S' \
			$$page) >>$@/$$page.md || exit; \
	done
	@sed -Ei -e '/^<table class="(head|foot)">/,/^<\/table>/d' \
		-e 's/ class="permalink" href="[^"]*"//g' -e 's/^\s*$$/<!-- -->/' $@/*.md

web-manual: $(BUILD)/web-manual
	rm -rf man/web && cp -R $< man/web

lint-web-manual: $(BUILD)/web-manual
	@diff -rq $< man/web || { echo "man/web is out of date; run 'make web-manual'."; false; }
