package notes

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mergelog/model"
	"mergelog/model/internal/title"
	"mergelog/model/query"
)

const (
	otherHeading        = "Other changes"
	dependenciesHeading = "Dependencies"
)

type kindHeading struct{ kind, heading string }

// kindHeadings are in the order of the sections: what a user must know comes first.
var kindHeadings = []kindHeading{
	{"breaking", "Breaking changes"}, {"security", "Security"}, {"deprecation", "Deprecations"}, {"api-change", "API changes"},
	{"feature", "Features"}, {"bug", "Bug fixes"}, {"regression", "Bug fixes"}, {"perf", "Performance"}, {"revert", "Reverts"},
	{"docs", "Documentation"}, {"documentation", "Documentation"}, {"refactor", "Refactoring"}, {"cleanup", "Cleanup"},
	{"test", "Tests"}, {"failing-test", "Failing tests"}, {"flake", "Flaky tests"}, {"build", "Build"}, {"ci", "Continuous integration"},
	{"style", "Style"}, {"chore", "Chores"}, {"release", "Releasing"}, {"other", otherHeading},
}

var initialisms = []string{"api", "aws", "ci", "cli", "cri", "dns", "gcp", "http", "sdk", "tls", "ui", "ux"}

func headingOf(l model.Label) string {
	if i := slices.IndexFunc(kindHeadings, func(k kindHeading) bool { return "kind/"+k.kind == l.Name }); i >= 0 {
		return kindHeadings[i].heading
	}
	// An area is often a directory or a program, whose hyphens belong to its name.
	words := []string{l.Value()}
	if l.Family() != "area" {
		words = strings.FieldsFunc(l.Value(), func(r rune) bool { return r == '-' || r == '_' })
	}
	for i, word := range words {
		if first, size := utf8.DecodeRuneInString(word); slices.Contains(initialisms, word) {
			words[i] = strings.ToUpper(word)
		} else if size > 0 && (i == 0 || l.Family() == "sig") {
			words[i] = string(unicode.ToTitle(first)) + word[size:]
		}
	}
	if l.Family() == "sig" {
		words = append([]string{"SIG"}, words...)
	}
	return cmp.Or(strings.Join(words, " "), otherHeading)
}

func (o *outline) compareHeadings(a, b string) int {
	rank := func(heading string) int {
		i := slices.IndexFunc(kindHeadings, func(k kindHeading) bool { return k.heading == heading })
		if heading == otherHeading {
			return len(kindHeadings)
		} else if i < 0 || o.family != "kind" {
			return len(kindHeadings) - 1
		}
		return i
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}

func (o *outline) urgentHeading(rows []model.Row) string {
	if slices.ContainsFunc(rows, func(row model.Row) bool {
		return !title.Parse(o.Merges[row].Title).Breaking && !slices.ContainsFunc(o.LabelsOf(row), func(l model.Label) bool { return l.Name == "kind/breaking" })
	}) {
		return "Action required"
	}
	return "Action required: breaking changes"
}

// labelOf picks one label of the family, so that a merge is listed once: the one
// that the query asked for, or else the most certain.
func (o *outline) labelOf(row model.Row) (best model.Label) {
	for _, l := range o.LabelsOf(row) {
		switch {
		case l.Family() != o.family:
		case o.isAskedFor(l):
			return l
		case best.Name == "" || o.outranks(l, best):
			best = l
		}
	}
	return best
}

// outranks keeps a fix or a feature from being filed under a lesser kind that it also has.
func (o *outline) outranks(l, best model.Label) bool {
	const leastWeighty = "Bug fixes"
	before := func(a, b string) bool { return o.compareHeadings(a, b) < 0 }
	return o.family == "kind" && l.Source.IsStated() && !before(leastWeighty, headingOf(l)) &&
		before(headingOf(l), headingOf(best)) && (l.Source == best.Source || before(leastWeighty, headingOf(best)))
}

func (o *outline) isAskedFor(l model.Label) bool {
	return o.options.Query.Names(l) || slices.ContainsFunc(o.Aliases, func(a model.Alias) bool {
		return a.To == l.Name && o.options.Query.Names(model.Label{Name: a.From})
	})
}

// bestFamily is the first of sig, kind and area that a fair share of the rows have. It passes over one
// whose commonest label is on nearly all of the range, as where one SIG owns the whole repository.
func bestFamily(h *model.Snapshot, rows []model.Row) (fallback string) {
	merges, _ := h.Count()
	for _, family := range []string{"sig", "kind", "area"} {
		labelled := 0
		for _, row := range rows {
			if slices.ContainsFunc(h.LabelsOf(row), func(l model.Label) bool {
				// An inferred area is a directory's name, which is no heading to publish unasked.
				return l.Family() == family && (family != "area" || l.Source != model.Inferred)
			}) {
				labelled++
			}
		}
		if labelled == 0 {
			continue
		}
		tallies := query.Tallies(h.Items(h.Rows), family)
		if labelled*4 >= len(rows) && (len(tallies) > 1 && tallies[1].Count*20 > tallies[0].Count || len(tallies) > 0 && tallies[0].Count*2 <= merges) {
			return family
		}
		fallback = cmp.Or(fallback, family)
	}
	return fallback
}
