package main

import (
	"cmp"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/release"
)

var countable = []string{"author", "sig", "area", "kind", "month", "release", "package", "repo", "reviewer"}

// countBy names each count as a query would ask for it. A merge may have any
// number of labels, packages and reviewers, but has one of each of the others, so those add up to the rows.
func countBy(items []model.Item, what string, q query.Query) []query.Tally {
	by := func(name func(*model.Merge) string) []query.Tally {
		return query.Count(items, func(item model.Item, add func(string)) { add(name(item.Merge())) })
	}
	switch what {
	case "author":
		return by(func(m *model.Merge) string { return cmp.Or(m.Author, "unknown") })
	case "month":
		return by(func(m *model.Merge) string { return m.MergedAt().Format("2006-01") })
	case "release":
		scopes := map[*model.Snapshot]release.Scope{}
		return query.Count(items, func(item model.Item, add func(string)) {
			if _, known := scopes[item.Snapshot]; !known {
				scopes[item.Snapshot] = q.Scope(item.Snapshot)
			}
			add(cmp.Or(scopes[item.Snapshot].First(item.Row).Name, "unreleased"))
		})
	}
	return query.Tallies(items, what)
}
