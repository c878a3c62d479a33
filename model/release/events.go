package release

import (
	"cmp"
	"slices"

	"mergelog/model"
)

// event is a row that adds a change to its branch, or takes it away.
type event struct {
	row model.Row
	// origin is what row is a backport of, or else row.
	origin model.Row
	adds   bool
	// unproven is true where the row is only likely to be about this change.
	unproven bool
}

// events returns all that has happened to a change on any branch: what is proven, newest first, and then what is likely.
func (s *Shipping) events(c change) []event {
	if c.row != model.NoRow && s.index.Merges[c.row].Links == nil {
		return []event{{row: c.row, origin: c.row, adds: true}}
	}
	var events []event
	seen := map[event]bool{}
	add := func(e event) {
		if e.row != model.NoRow && !seen[e] {
			seen[e] = true
			events = append(events, e)
		}
	}
	begin := func(c change, unproven bool) {
		add(event{c.row, c.row, true, unproven})
		for _, row := range s.changes().copiesOf[c.number] {
			add(event{row, row, true, unproven})
		}
	}
	begin(c, false)
	for i := 0; i < len(events); i++ {
		e := events[i]
		// What happens to a pull request happens to those that it brought in.
		for _, holder := range append(s.carriers(e, c.row), e.row) {
			for _, link := range s.index.Merges[holder].Links {
				switch link.Relation {
				case model.CherryPickedAs:
					if !link.Partial && (holder == e.row || s.takesNested(link.Row, holder, e.row)) {
						add(event{link.Row, e.origin, e.adds, e.unproven})
					}
				case model.RevertedBy:
					add(event{link.Row, link.Row, !e.adds, e.unproven})
				case model.RelandedBy:
					add(event{link.Row, link.Row, e.adds, e.unproven})
				case model.MaybeSameAs:
					if e.adds && !e.unproven {
						begin(s.changeOf(link.Row), true)
					}
				}
			}
		}
	}
	// One backport may bundle a change and its revert, in the order of their sources.
	slices.SortStableFunc(events, func(a, b event) int {
		switch {
		case a.unproven && !b.unproven:
			return 1
		case b.unproven && !a.unproven:
			return -1
		}
		return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.origin, b.origin))
	})
	return events
}

// via returns the pull request that brought a row in, or NoRow.
func (s *Shipping) via(row model.Row) model.Row {
	for _, link := range s.index.Merges[row].Links {
		if link.Relation == model.MergedVia && link.Row != model.NoRow && s.index.Merges[link.Row].Commit > s.index.Merges[row].Commit {
			return link.Row
		}
	}
	return model.NoRow
}

// carriers returns the pull requests that brought in an event of a change, from the inside
// out. One that holds both the change and its revert carries neither.
func (s *Shipping) carriers(e event, first model.Row) (rows []model.Row) {
	for row := s.via(e.row); row != model.NoRow; row = s.via(row) {
		inside := func(m *model.Merge) bool { return s.index.Merges[row].Brought(m.Commit) }
		undone := func(each model.Row) bool { return slices.ContainsFunc(s.index.Linked(each, model.RevertedBy), inside) }
		holdsWhatItUndoes := !e.adds && first != model.NoRow && inside(&s.index.Merges[first])
		if holdsWhatItUndoes || undone(e.row) || slices.ContainsFunc(rows, undone) {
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
			all++
			if slices.Contains(s.index.PathsOf(backport), path) {
				taken++
			}
		}
	}
	return s.index.PathsOf(backport) == nil || 2*taken >= all
}
