package query

import (
	"slices"

	"mergelog/model"
	"mergelog/model/text"
)

// WithReleases returns a snapshot that also has the rows of the releases that the query names. A
// patch release is seldom in HEAD's history, so without this its notes would need its tag as the range.
func (q Query) WithReleases(h *model.Snapshot) *model.Snapshot {
	var tests []predicate
	for _, value := range q.Values("release") {
		for _, family := range q.Scope(h).Families() {
			if named := tagsNamed(family, text.Fold(value)); named != nil {
				tests = append(tests, firstShippedIn(family, named))
			}
		}
	}
	if tests == nil {
		return h
	}
	wider := *h
	wider.Rows = nil
	for i := range h.Merges {
		row := model.Row(i)
		if h.Contains(row) || slices.ContainsFunc(tests, func(shipped predicate) bool { return shipped(row) }) {
			wider.Rows = append(wider.Rows, row)
		}
	}
	return model.NewSnapshot(wider)
}
