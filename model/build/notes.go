package build

import (
	"slices"
	"strings"

	"mergelog/model"
)

// This file passes notes between the rows that are one change.

// shareNotes copies a changelog's entries from a backport to its source, and notes from sources to their backports.
func shareNotes(x *model.Index) {
	entriesOf := map[model.Row][]int{}
	for i := range x.Entries {
		for _, row := range x.Entries[i].Rows {
			entriesOf[row] = append(entriesOf[row], i)
		}
	}
	x.Entries = slices.Clone(x.Entries)
	shareEntries := func(from, to model.Row) {
		if entriesOf[to] != nil || entriesOf[from] == nil {
			return
		}
		entriesOf[to] = entriesOf[from]
		for _, i := range entriesOf[from] {
			x.Entries[i].Rows = append(slices.Clip(x.Entries[i].Rows), to)
		}
	}

	// lenders holds the backport that each source has its note from.
	lenders := map[model.Row]model.Row{}
	for i := range slices.Backward(x.Merges) {
		row := model.Row(i)
		for _, source := range describedSources(x, row) {
			if lendNote(x, row, source) {
				lenders[source] = row
			}
			shareEntries(row, source)
		}
	}
	for i := range slices.Backward(x.Merges) {
		row, m := model.Row(i), &x.Merges[i]
		var sources []model.Row
		for _, link := range m.Links {
			if link.Relation != model.CherryPickOf || link.Row == model.NoRow {
				continue
			}
			// What is said of a whole change, or of another part of it, may not be true of this part.
			lender, isLent := lenders[link.Row]
			if !link.Partial && (!isLent || changeSameFiles(x, lender, row)) {
				sources = append(sources, link.Row)
			}
		}
		if m.Note == "" && len(sources) == 1 {
			shareEntries(sources[0], row)
		}
		inheritNote(x, m, sources)
	}
}

// describedSources returns the sources that a backport's entry in a changelog is about too.
func describedSources(x *model.Index, row model.Row) (sources []model.Row) {
	// An entry for a bundle of backports, such as etcd's #17039 with its four sources, is about only one of them.
	const maxSources = 2
	for _, link := range x.Merges[row].Links {
		if link.Relation == model.CherryPickOf && link.Row != model.NoRow {
			sources = append(sources, link.Row)
		}
	}
	if len(sources) > maxSources {
		return nil
	}
	return sources
}

// lendNote gives a source the labels that a changelog gave its backport, and reports whether it gave the note too.
func lendNote(x *model.Index, from, to model.Row) bool {
	for _, l := range x.Labels[from] {
		sameName := func(have model.Label) bool { return have.Name == l.Name }
		if l.Source == model.FromChangelog && !slices.ContainsFunc(x.Labels[to], sameName) {
			x.Labels[to] = append(x.Labels[to], l)
		}
	}
	backport, source := &x.Merges[from], &x.Merges[to]
	if source.Note != "" || backport.NoteFrom == "" || Repeats(backport.Note, source.Title) {
		return false
	}
	source.Note, source.NoteFrom = backport.Note, backport.NoteFrom
	source.ActionRequired = source.ActionRequired || backport.ActionRequired
	return true
}

// changeSameFiles reports whether a row changed at least half of the files that another did. Unknown paths count as the same.
func changeSameFiles(x *model.Index, other, row model.Row) bool {
	changed, shared := map[model.PathID]bool{}, 0
	for _, id := range x.PathsOf(row) {
		changed[id] = true
	}
	for _, id := range x.PathsOf(other) {
		if changed[id] {
			shared++
		}
	}
	return len(changed) == 0 || 2*shared >= len(x.PathsOf(other))
}

// inheritNote gives a backport without a note those of its sources.
func inheritNote(x *model.Index, backport *model.Merge, sources []model.Row) {
	if backport.Note != "" || sources == nil {
		return
	}
	var notes []string
	for _, row := range sources {
		source := &x.Merges[row]
		if source.Note != "" && !slices.Contains(notes, source.Note) {
			notes, backport.NoteFrom = append(notes, source.Note), source.NoteFrom
		}
		backport.ActionRequired = backport.ActionRequired || source.ActionRequired
	}
	backport.Note = strings.Join(notes, "\n\n")
}
