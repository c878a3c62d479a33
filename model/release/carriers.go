package release

import (
	"slices"

	"mergelog/model"
)

// via returns the pull request that brought a row in, or NoRow.
func (s *Shipping) via(row model.Row) model.Row {
	for _, link := range s.index.Merges[row].Links {
		if link.Relation == model.MergedVia && link.Row != model.NoRow && s.index.Merges[link.Row].Commit > s.index.Merges[row].Commit {
			return link.Row
		}
	}
	return model.NoRow
}

// carriers returns the pull requests that brought in a turn of a change, from the inside
// out. One that holds both the change and its revert carries neither.
func (s *Shipping) carriers(t turn, change model.Row) (rows []model.Row) {
	for row := s.via(t.row); row != model.NoRow; row = s.via(row) {
		inside := func(m *model.Merge) bool { return s.index.Merges[row].Brought(m.Commit) }
		undone := func(each model.Row) bool { return slices.ContainsFunc(s.index.Linked(each, model.RevertedBy), inside) }
		if undone(t.row) || slices.ContainsFunc(rows, undone) || !t.adds && inside(&s.index.Merges[change]) {
			break
		}
		rows = append(rows, row)
	}
	return rows
}

// takesNested reports whether the backport of a carrier has one of the pull requests in it.
func (s *Shipping) takesNested(backport, carrier, nested model.Row) bool {
	// One that was picked commit by commit has a link to each that it took.
	if slices.ContainsFunc(s.index.Linked(backport, model.CherryPickOf), func(m *model.Merge) bool {
		return m.Commit != s.index.Merges[carrier].Commit && s.index.Merges[carrier].Brought(m.Commit)
	}) {
		return false
	}
	taken, all := 0, 0
	for _, path := range s.index.PathsOf(nested) {
		if slices.Contains(s.index.PathsOf(carrier), path) {
			if all++; slices.Contains(s.index.PathsOf(backport), path) {
				taken++
			}
		}
	}
	return s.index.PathsOf(backport) == nil || 2*taken >= all
}
