package release

import (
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// Sources returns the rows whose changes a backport has, whole or in part, without
// the backports that they came through. It returns nil for a row that copies nothing.
func (s *Shipping) Sources(row model.Row) (rows []model.Row) {
	if !s.index.Merges[row].Has(model.CherryPickOf) {
		return nil
	}
	own := s.changeOf(row)
	sources := s.sourcesOf(own)
	if sources == nil {
		sources = []change{own}
	}
	for _, c := range sources {
		if c.row != model.NoRow && c.row != row {
			rows = append(rows, c.row)
		}
	}
	return rows
}

// Undoes returns the rows that a row reverts, itself or as the backport of a revert, and whether that is all that it does.
func (s *Shipping) Undoes(row model.Row) (targets []model.Row, only bool) {
	m := &s.index.Merges[row]
	only = !doesMoreThanRevert(m) && !slices.ContainsFunc(m.Links, func(link model.Link) bool {
		return link.Relation == model.CherryPickOf && link.Partial
	})
	for _, each := range append(s.Sources(row), row) {
		only = only && (each == row || s.index.Merges[each].Has(model.Reverts))
		for _, link := range s.index.Merges[each].Links {
			switch {
			case link.Relation == model.PartlyReverts, link.Relation == model.Reverts && link.Row == model.NoRow:
				only = false
			case link.Relation == model.Reverts:
				targets = append(targets, link.Row)
			}
		}
	}
	return targets, only && targets != nil
}

var speaksOfUndoing = text.Pattern(`(?i)revert|undo|back(?:ing)? ?out|roll(?:ing)? ?back`)

// doesMoreThanRevert reports whether a revert is only one of a merge's commits, or of those that its squash lists, and not what its title is about.
func doesMoreThanRevert(m *model.Merge) bool {
	reverts := 0
	for _, link := range m.Links {
		if link.Relation == model.Reverts {
			reverts++
		}
	}
	if reverts == 0 || speaksOfUndoing().MatchString(m.Title) {
		return false
	}
	listed := strings.Count("\n"+m.Body, "\n* ")
	return max(len(m.Commits), listed) > reverts
}
