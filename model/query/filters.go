package query

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"mergelog/model"
)

type predicate func(model.Row) bool

// binder prepares a filter for one search.
type binder func(*search) predicate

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

// where makes a filter of a test that needs only the merge.
func where(test func(*model.Merge) bool) binder {
	return func(s *search) predicate {
		return func(row model.Row) bool { return test(&s.Merges[row]) }
	}
}

// whereItem is where, for a test that also looks at labels, batches or paths.
func whereItem(test func(model.Item) bool) binder {
	return func(s *search) predicate {
		return func(row model.Row) bool { return test(s.Item(row)) }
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
