package changelog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mergelog/model/text"
)

// heading is what a heading says of the entries under it.
type heading struct {
	level     int
	kind, sig string
	// release is set if the heading names one. An aside, such as "Known issues", lists no changes.
	release       string
	urgent, aside bool
	// major is "Major Changes", which means breaking ones only to Changesets.
	major bool
}

var (
	headingKinds = []struct {
		kind  string
		words *regexp.Regexp
	}{
		{"bug", regexp.MustCompile(`\b(bugs?|bug-?fix(es)?|fix(es|ed)?)\b|🐛`)},
		{"feature", regexp.MustCompile(`\b(features?|enhancements?)\b|^\W*(added|additions|new)\W*$|✨`)},
		{"api-change", regexp.MustCompile(`\bapi changes?\b`)},
		{"deprecation", regexp.MustCompile(`\bdeprecat`)},
		{"docs", regexp.MustCompile(`\b(documentation|docs)\b`)},
		{"cleanup", regexp.MustCompile(`\bclean-?ups?\b`)},
		{"failing-test", regexp.MustCompile(`\bfailing tests?\b`)},
		{"perf", regexp.MustCompile(`\bperformance\b`)},
		{"refactor", regexp.MustCompile(`\brefactor`)},
		{"security", regexp.MustCompile(`^\W*security\W*$`)},
	}
	urgentHeading  = text.Pattern(`(^|[^-\w])(breaking|urgent upgrade|actions? required|(backwards?[- ])?incompatible)`)
	saysNone       = text.Pattern(`(?i)^\W*(none|n/a)\W*$`)
	withdrawn      = text.Pattern(`\b(remov|revert|dropped)`)
	denial         = text.Pattern(`\b(no|non|not) (breaking|action)`)
	asideHeading   = text.Pattern(`known (issues?|bugs?|problems?)|contributors|^\W*(downloads?|table of contents)\b`)
	releaseHeading = text.Pattern(`\d\.\d|unreleased|\d{4}-\d\d`)
	sigHeading     = text.Pattern(`^\W*sig[ /-]([a-z][a-z -]{1,30}[a-z])\W*$`)
	linkTarget     = text.Pattern(`\]\([^)]*\)`)
)

// maxKindWords keeps a heading such as "Fix the mount before it slews" from giving a kind.
const maxKindWords = 5

func readHeading(level int, title string) heading {
	title = strings.ToLower(linkTarget().ReplaceAllString(title, "]"))
	h := heading{level: level, aside: asideHeading().MatchString(title), major: title == "major changes"}
	if releaseHeading().MatchString(title) {
		h.release = title
		return h
	}
	if found := sigHeading().FindStringSubmatch(title); found != nil {
		h.sig = found[1]
		return h
	}
	h.urgent = urgentHeading().MatchString(title) && !denial().MatchString(title)
	if h.urgent && strings.Contains(title, "breaking") {
		h.kind = "breaking"
	} else if len(strings.Fields(title)) <= maxKindWords {
		for _, k := range headingKinds {
			// A heading for two kinds gives neither.
			if k.words.MatchString(title) && (k.kind != "feature" || !withdrawn().MatchString(title)) {
				if h.kind != "" {
					h.kind = ""
					break
				}
				h.kind = k.kind
			}
		}
	}
	return h
}

// outline holds the headings above a place in a file, outermost first.
type outline []heading

func (o outline) enter(h heading) outline {
	// A release's heading ends the last release's sections, even if a generator sets it at a deeper level than theirs.
	return append(slices.DeleteFunc(slices.Clone(o), func(above heading) bool {
		startsRelease := h.release != "" && h.level < paragraphLevel
		isSection := above.release == "" && above.level > 1
		return above.level >= h.level || startsRelease && isSection
	}), h)
}

// summary joins the headings: the nearest kind and SIG, and the outermost release.
func (o outline) summary() (all heading) {
	for _, h := range o {
		all.kind, all.sig, all.release = cmp.Or(h.kind, all.kind), cmp.Or(h.sig, all.sig), cmp.Or(all.release, h.release)
		all.urgent, all.aside, all.major = all.urgent || h.urgent, all.aside || h.aside, all.major || h.major
	}
	return all
}
