package query

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"mergelog/model"
	"mergelog/model/text"
)

type predicate func(model.Row) bool

// binder prepares a filter for one search.
type binder func(*search) predicate

type filter struct {
	key string
	// accepts completes an error: "use …". It is empty for a key that is text when it
	// has no value, as all added since the first release must be.
	accepts string
	// parse receives a value, folded unless it names a ref, and returns nil for a bad one.
	// It is nil for a term that reads files.
	parse func(value string, now time.Time) binder
}

const dateForms = "a date (2018, 2018-Q1, 2018-02, 2018-02-15), an age (3d, 2w, 6m, 1y), today or yesterday"

var filters = []filter{
	{"sig", "a SIG, such as sig:node", labelFilter("sig")},
	{"area", "an area, such as area:docs", labelFilter("area")},
	{"kind", "a kind, such as kind:bug", labelFilter("kind")},
	{"label", "a label, such as label:team/docs", labelFilter("")},
	{"author", "a login, or a name in quotes", authorFilter},
	{"path", "a directory, file or glob, such as path:docs or path:*.proto", pathFilter},
	{codeKey, "", nil},
	{followKey, "", nil},
	{"since", dateForms, sinceFilter},
	{"until", dateForms, untilFilter},
	{"batch", "a pull request's number", batchFilter},
	{"release", "a tag or series, such as release:v1.7.0 or release:1.7", releaseFilter},
	{onKey, "", onFilter},
	{"fixes", "an issue's number, or org/repo#number", fixesFilter},
	{"is", choices(isValues), isFilter},
	{"has", choices(hasValues), hasFilter},
}

func filterFor(key string) *filter {
	for i := range filters {
		if filters[i].key == key {
			return &filters[i]
		}
	}
	return nil
}

func anyOf(binders []binder) binder {
	return func(s *search) predicate {
		predicates := make([]predicate, len(binders))
		for i, bind := range binders {
			predicates[i] = bind(s)
		}
		return func(row model.Row) bool {
			return slices.ContainsFunc(predicates, func(p predicate) bool { return p(row) })
		}
	}
}

// property is a value of is: or has:.
type property func(*model.Snapshot, model.Row) bool

func linked(r model.Relation) property {
	return func(h *model.Snapshot, row model.Row) bool { return h.Merges[row].Has(r) }
}

var isValues = map[string]property{
	"batch":       func(h *model.Snapshot, row model.Row) bool { return h.BatchOf(row) != nil },
	"solo":        func(h *model.Snapshot, row model.Row) bool { return h.BatchOf(row) == nil },
	"revert":      func(h *model.Snapshot, row model.Row) bool { return h.Merges[row].IsRevert() },
	"reverted":    linked(model.RevertedBy),
	"relanded":    linked(model.RelandedBy),
	"cherry-pick": linked(model.CherryPickOf),
	"backported":  linked(model.CherryPickedAs),
	"direct":      func(h *model.Snapshot, row model.Row) bool { return h.Merges[row].IsDirect() },
	"new":         nil, // See isFilter.
	"any":         func(*model.Snapshot, model.Row) bool { return true },
}

var hasValues = map[string]property{
	"note":            func(h *model.Snapshot, row model.Row) bool { return h.Merges[row].Note != "" },
	"action-required": func(h *model.Snapshot, row model.Row) bool { return h.Merges[row].ActionRequired },
	"sig": func(h *model.Snapshot, row model.Row) bool {
		return slices.ContainsFunc(h.LabelsOf(row), func(l model.Label) bool { return l.Family() == "sig" })
	},
}

func choices(properties map[string]property) string {
	return "one of " + strings.Join(slices.Sorted(maps.Keys(properties)), ", ")
}

func oneOf(properties map[string]property) func(string, time.Time) binder {
	return func(value string, _ time.Time) binder {
		if properties[value] == nil {
			return nil
		}
		return func(s *search) predicate {
			return func(row model.Row) bool { return properties[value](s.Snapshot, row) }
		}
	}
}

// hasFilter warns that a list of notes is only as complete as the bodies that git recorded.
func hasFilter(value string, now time.Time) binder {
	bind := oneOf(hasValues)(value, now)
	if bind == nil || value == "sig" {
		return bind
	}
	return func(s *search) predicate {
		unrecorded := 0
		for _, row := range s.Rows {
			if m := &s.Merges[row]; !m.IsDirect() && m.Body == "" && m.Note == "" {
				unrecorded++
			}
		}
		if unrecorded > 0 {
			s.hints = append(s.hints, "has:"+value+" cannot see "+text.Count(unrecorded, "merge")+" with no recorded body")
		}
		return bind(s)
	}
}

// where makes a filter of a test that needs only the merge.
func where(test func(*model.Merge) bool) binder {
	return func(s *search) predicate {
		return func(row model.Row) bool { return test(&s.Merges[row]) }
	}
}

func pathFilter(pattern string, _ time.Time) binder {
	return func(s *search) predicate {
		matches := s.corpus.pathsMatching(pattern)
		if len(matches) > 0 && !slices.Contains(matches, true) {
			s.suggestPath("path", pattern)
		}
		return func(row model.Row) bool {
			return slices.ContainsFunc(s.PathsOf(row), func(id model.PathID) bool { return matches[id] })
		}
	}
}

func number(value string) int {
	n, err := strconv.ParseUint(strings.TrimPrefix(value, "#"), 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}

func batchFilter(value string, _ time.Time) binder {
	if number(value) == 0 {
		return nil
	}
	return func(s *search) predicate {
		var members []model.Row
		for _, row := range s.Numbered(number(value)) {
			if batch := s.BatchOf(row); batch != nil {
				members = append(members, batch.Members...)
			} else {
				members = append(members, row)
			}
		}
		return func(row model.Row) bool { return slices.Contains(members, row) }
	}
}

func fixesFilter(value string, _ time.Time) binder {
	project, digits, qualified := strings.Cut(value, "#")
	if !qualified {
		project, digits = "", value
	}
	if number(digits) == 0 {
		return nil
	}
	return where(func(m *model.Merge) bool {
		// "#1" and "org/repo#1" are one issue when the merge itself is in org/repo.
		own := func(p string) bool { return p == "" || strings.Contains(strings.ToLower(m.URL), "/"+p+"/") }
		return slices.ContainsFunc(m.Fixes, func(issue string) bool {
			stated, n, _ := strings.Cut(strings.ToLower(issue), "#")
			return n == digits && (stated == project || own(stated) && own(project))
		})
	})
}
