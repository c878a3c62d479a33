package query

import (
	"slices"
	"strings"
	"time"
)

// AsksForNew reports whether the query needs Snapshot.LastVisit.
func (q Query) AsksForNew() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool {
		return t.key == "is" && slices.ContainsFunc(t.values, func(v string) bool { return strings.EqualFold(v, "new") })
	})
}

// isFilter adds to the properties of a row the one that depends on the reader.
func isFilter(value string, now time.Time) binder {
	if value != "new" {
		return oneOf(isValues)(value, now)
	}
	return func(s *search) predicate {
		if s.LastVisit == nil {
			s.hints = append(s.hints, "is:new counts from when the browser was last closed in this repository, which it has not been yet")
		}
		return s.IsNew()
	}
}
