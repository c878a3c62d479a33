package main

import (
	"cmp"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/text"
)

var countable = []string{"author", "sig", "area", "kind", "month", "release"}

// countBy names each count as a query would ask for it. A merge may have any
// number of labels, but has one of each of the others, so those add up to the rows.
func countBy(h *model.Snapshot, rows []model.Row, what string) []model.Tally {
	switch what {
	case "author":
		return h.CountBy(rows, func(m *model.Merge) string { return cmp.Or(m.Author, "unknown") })
	case "month":
		return h.CountBy(rows, func(m *model.Merge) string { return m.MergedAt().Format("2006-01") })
	case "release":
		return h.CountBy(rows, func(m *model.Merge) string { return cmp.Or(m.FirstRelease, "unreleased") })
	}
	return query.Tallies(h, rows, what)
}

func (a *app) writeTallies(tallies []model.Tally) (err error) {
	for _, t := range tallies {
		if a.json {
			err = a.writeJSON(tallyJSON(t))
		} else {
			err = a.printf("%6d  %s\n", t.Count, text.Line(t.Name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
