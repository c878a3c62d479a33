package main

import (
	"cmp"

	"mergelog/model"
	"mergelog/model/query"
)

var countable = []string{"author", "sig", "area", "kind", "month", "release"}

// countBy names each count as a query would ask for it. A merge may have any
// number of labels, but has one of each of the others, so those add up to the rows.
func countBy(items []model.Item, what string) []query.Tally {
	by := func(name func(*model.Merge) string) []query.Tally {
		return query.Count(items, func(item model.Item, add func(string)) { add(name(item.Merge())) })
	}
	switch what {
	case "author":
		return by(func(m *model.Merge) string { return cmp.Or(m.Author, "unknown") })
	case "month":
		return by(func(m *model.Merge) string { return m.MergedAt().Format("2006-01") })
	case "release":
		return by(func(m *model.Merge) string { return cmp.Or(m.FirstRelease, "unreleased") })
	}
	return query.Tallies(items, what)
}
