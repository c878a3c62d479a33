package model

import (
	"cmp"
	"slices"
	"strings"
)

// Tally is how many merges carry a name.
type Tally struct {
	Name  string
	Count int
}

// CountLabels tallies the rows' labels that start with prefix, commonest first.
func (h *Snapshot) CountLabels(rows []Row, prefix string) []Tally {
	counts := map[string]int{}
	for _, row := range rows {
		for _, label := range h.LabelsOf(row) {
			if strings.HasPrefix(label.Name, prefix) {
				counts[label.Name]++
			}
		}
	}
	return ranked(counts)
}

// CountAuthors tallies the rows' authors, commonest first.
func (h *Snapshot) CountAuthors(rows []Row) []Tally {
	return slices.DeleteFunc(h.CountBy(rows, func(m *Merge) string { return m.Author }), func(t Tally) bool { return t.Name == "" })
}

// CountBy tallies the rows under the one name that each is given, commonest first.
func (h *Snapshot) CountBy(rows []Row, name func(*Merge) string) []Tally {
	counts := map[string]int{}
	for _, row := range rows {
		counts[name(&h.Merges[row])]++
	}
	return ranked(counts)
}

func ranked(counts map[string]int) []Tally {
	tallies := make([]Tally, 0, len(counts))
	for name, count := range counts {
		tallies = append(tallies, Tally{name, count})
	}
	slices.SortFunc(tallies, func(a, b Tally) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name))
	})
	return tallies
}
