package notes

import (
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// cancel finds the rows, among some that are newest first, which together change
// nothing. A revert that was itself reverted cancels nothing, so its target stands.
func cancel(x *model.Index, rows []model.Row) map[model.Row]bool {
	cancelled := map[model.Row]bool{}
	// undo reports whether the rows hold the change, itself or as a backport merged before the revert.
	var undo func(target, revert model.Row) bool
	undo = func(target, revert model.Row) (held bool) {
		if held = among(rows, target); held && cancelled[target] {
			return true
		} else if held {
			cancelled[target] = true
		}
		for _, link := range x.Merges[target].Links {
			// A backport of several changes still has the others to tell of.
			alone := link.Relation == model.CherryPickedAs && !link.Partial && link.Row > revert && among(rows, link.Row) && len(origins(x, link.Row)) == 1
			if alone || link.Relation == model.BroughtIn && held && link.Row != model.NoRow {
				held = undo(link.Row, revert) || held
			}
		}
		return held
	}
	for _, row := range rows {
		if cancelled[row] || x.Merges[row].Links == nil {
			continue
		}
		// A row stays if anything that it does reaches outside the rows.
		targets, whole := revertedBy(x, row)
		for _, target := range targets {
			whole = undo(target, row) && whole && !shippedElsewhere(x, rows, target)
		}
		cancelled[row] = whole && targets != nil && !doesMore(&x.Merges[row])
	}
	return cancelled
}

// shippedElsewhere reports whether a backport outside the rows has given users a change, which they will now lose.
func shippedElsewhere(x *model.Index, rows []model.Row, change model.Row) bool {
	return slices.ContainsFunc(x.Merges[change].Links, func(link model.Link) bool {
		return link.Relation == model.CherryPickedAs && link.Row != model.NoRow && !among(rows, link.Row) && !x.Merges[link.Row].Has(model.RevertedBy) &&
			x.Merges[link.Row].FirstRelease != "" && x.Merges[link.Row].FirstRelease != x.Merges[change].FirstRelease
	})
}

var undoes = text.Pattern(`(?i)revert|undo|back(?:ing)? ?out|roll(?:ing)? ?back`)

// doesMore reports whether a revert is only one of a merge's commits, or of those that its squash lists, and not what its title is about.
func doesMore(m *model.Merge) bool {
	listed := strings.Count("\n"+m.Body, "\n* ")
	return m.Has(model.Reverts) && !undoes().MatchString(m.Title) &&
		max(len(m.Commits), listed) > max(1, len(slices.DeleteFunc(slices.Clone(m.Links), func(link model.Link) bool { return link.Relation != model.Reverts })))
}

// revertedBy returns what a row reverts, itself or as the backport of a revert, and whether that is all it does.
func revertedBy(x *model.Index, row model.Row) (targets []model.Row, whole bool) {
	whole = true
	for _, each := range append(origins(x, row), row) {
		if slices.Contains(partlyTaken(x, row), each) {
			whole = false
			continue
		}
		reverts := false
		for _, link := range x.Merges[each].Links {
			switch {
			case link.Relation == model.PartlyReverts || link.Relation == model.Reverts && link.Row == model.NoRow:
				whole = false
			case link.Relation == model.Reverts:
				targets, reverts = append(targets, link.Row), true
			}
		}
		whole = whole && (reverts || each == row)
	}
	return targets, whole
}

// origins returns the changes that a backport is of, without the backports that it came through.
func origins(x *model.Index, row model.Row) (found []model.Row) {
	for _, link := range x.Merges[row].Links {
		if link.Relation == model.CherryPickOf && link.Row != model.NoRow && !x.Merges[link.Row].Has(model.CherryPickOf) {
			found = append(found, link.Row)
		}
	}
	return found
}

// partlyTaken returns the changes that a backport has only a part of.
func partlyTaken(x *model.Index, row model.Row) (found []model.Row) {
	for _, link := range x.Merges[row].Links {
		if link.Relation == model.CherryPickOf && link.Partial {
			found = append(found, link.Row)
		}
	}
	return found
}
