package release

import (
	"slices"

	"mergelog/model"
)

// change names the rows that are one change, on all branches, by the row that the others copy or land again.
// Where that pull request is not in the history, row is NoRow and number is set.
type change struct {
	row    model.Row
	number int
}

// changes holds the change of each row that copies another. Any other row is a change of its own.
type changes struct {
	of map[model.Row]change
	// copiesOf holds the backports of each pull request that is not in the history.
	copiesOf map[int][]model.Row
}

func groupRows(x *model.Index) changes {
	all := changes{map[model.Row]change{}, map[int][]model.Row{}}
	for row := range slices.Backward(x.Merges) {
		for _, link := range x.Merges[row].Links {
			if link.Relation == model.CherryPickOf && link.Row == model.NoRow {
				all.copiesOf[link.Number] = append(all.copiesOf[link.Number], model.Row(row))
			}
		}
		if x.Merges[row].Links != nil {
			all.find(x, model.Row(row))
		}
	}
	return all
}

// find returns the one change that a row copies whole. A bundle of several is a change of its own.
func (all changes) find(x *model.Index, row model.Row) change {
	if c, known := all.of[row]; known {
		return c
	}
	// This also ends a circle of rows that each claim to copy the other.
	all.of[row] = change{row: row}
	var copied []change
	for _, link := range x.Merges[row].Links {
		if link.Partial || link.Relation != model.CherryPickOf && link.Relation != model.Relands {
			continue
		}
		c := change{model.NoRow, link.Number}
		if link.Row != model.NoRow {
			c = all.find(x, link.Row)
		}
		if !slices.Contains(copied, c) {
			copied = append(copied, c)
		}
	}
	if len(copied) == 1 {
		all.of[row] = copied[0]
	}
	return all.of[row]
}

func (s *Shipping) changeOf(row model.Row) change {
	if s.index.Merges[row].Links == nil {
		return change{row: row}
	}
	return s.changes().of[row]
}

// sourcesOf returns the changes that a bundle or a partial backport is made of, and nil for any other change.
func (s *Shipping) sourcesOf(c change) (sources []change) {
	for pending := []change{c}; len(pending) > 0; pending = pending[1:] {
		if pending[0].row == model.NoRow {
			continue
		}
		for _, link := range s.index.Merges[pending[0].row].Links {
			if link.Relation != model.CherryPickOf {
				continue
			}
			source := change{model.NoRow, link.Number}
			if link.Row != model.NoRow {
				source = s.changeOf(link.Row)
			}
			if source != c && !slices.Contains(sources, source) {
				sources = append(sources, source)
				pending = append(pending, source)
			}
		}
	}
	// A bundle that was picked from another stands for that one's sources, which are listed too.
	return slices.DeleteFunc(sources, func(source change) bool {
		return source.row != model.NoRow && s.index.Merges[source.row].Has(model.CherryPickOf)
	})
}

// SameChange returns the other rows that are a row's change, on any branch, and
// those that may be. For a bundle of backports they are the rows of all its changes.
func (s *Shipping) SameChange(row model.Row) (same, maybe []model.Row) {
	m := &s.index.Merges[row]
	if m.Links == nil {
		return nil, nil
	}
	own := s.changeOf(row)
	for _, c := range append(s.sourcesOf(own), own) {
		for _, e := range s.events(c) {
			other := &s.index.Merges[e.row]
			// A pull request that was picked commit by commit has several rows on one branch, which are its parts.
			isFellowPart := other.Into == m.Into && !other.Has(model.Relands) && !m.Has(model.Relands)
			switch {
			case !e.adds || e.row == row || isFellowPart:
			case e.unproven:
				maybe = append(maybe, e.row)
			default:
				same = append(same, e.row)
			}
		}
	}
	slices.Sort(same)
	slices.Sort(maybe)
	maybe = slices.DeleteFunc(maybe, func(other model.Row) bool { return slices.Contains(same, other) })
	return slices.Compact(same), slices.Compact(maybe)
}

// Original returns the row that the others of a row's change copy. That is the row itself
// for one that copies nothing or several things, or whose source is not in the history.
func (s *Shipping) Original(row model.Row) model.Row {
	if c := s.changeOf(row); c.row != model.NoRow {
		return c.row
	}
	return row
}
