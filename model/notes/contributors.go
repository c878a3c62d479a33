package notes

import (
	"slices"
	"strings"

	"mergelog/model"
)

// Contributor is a person who wrote some of a part's merges, listed or not.
type Contributor struct {
	Name string
	// IsLogin is true where Name can be mentioned.
	IsLogin bool
	Merges  int
	// First is true where the part has their first merge in the repository.
	First bool
}

// firstMerges gives each author's oldest row. It is empty for a shallow clone, where that may not be their first.
func firstMerges(h *model.Snapshot) map[string]model.Row {
	firsts := map[string]model.Row{}
	for id := range h.Graph.Commits {
		if slices.Contains(h.Graph.Commits[id].Parents, model.NoCommit) {
			return firsts
		}
	}
	for row := range h.Merges {
		// A backport is credited to its source's author, and may merge before it.
		if m := &h.Merges[row]; m.Kind != model.Carrier && origins(h.Index, model.Row(row)) == nil {
			firsts[strings.ToLower(m.Author)], firsts[strings.ToLower(m.FullName)] = model.Row(row), model.Row(row)
		}
	}
	return firsts
}

func contributors(h *model.Snapshot, s *scope, firsts map[string]model.Row) (people []Contributor) {
	places := map[string]int{}
	var merges []*model.Merge
	for _, row := range s.standing {
		if !repeats(&h.Merges[row], s.standing) {
			merges = append(merges, credited(h.Index, row)...)
		}
	}
	for _, m := range merges {
		key := strings.ToLower(m.Author)
		if m.ByBot || m.Author == "" || m.Kind == model.Carrier || m.Rollup {
			continue
		}
		if _, known := places[key]; !known {
			first, found := firsts[key]
			if m.FullName != "" {
				first = max(first, firsts[strings.ToLower(m.FullName)])
			}
			places[key], people = len(people), append(people, Contributor{Name: m.Author, IsLogin: m.ByLogin, First: found && among(s.matches, first)})
		}
		people[places[key]].Merges++
	}
	slices.SortFunc(people, func(a, b Contributor) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return people
}
