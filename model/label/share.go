package label

import (
	"slices"
	"strings"

	"mergelog/model"
)

// This file passes labels between the rows that are one change.

// Own holds the labels that each row has by itself.
type Own struct {
	// stated are those that labels were made from.
	labels, stated [][]model.Label
	names          names
	warnings       []string
	learned        *learned
	memo           Memo
}

// Apply returns x with its full labels. x is the index that was labelled. It may
// since have gained links, and the labels that a backport lends to its source.
func (o *Own) Apply(x *model.Index) *model.Index {
	labels := slices.Clone(o.labels)
	for row, stated := range x.Labels {
		if lent := stated[len(o.stated[row]):]; len(lent) > 0 {
			labels[row] = o.withLent(labels[row], lent, x.Merges[row].Removed)
		}
	}
	for row := range slices.Backward(labels) {
		labels[row] = inherit(x, model.Row(row), labels)
	}
	labelled := *x
	labelled.Labels, labelled.Aliases, labelled.Notices = labels, o.names.aliases(), slices.Concat(x.Notices, o.warnings)
	return &labelled
}

// Memo returns what the next Labeller can take over, together with the labels that Apply gave.
func (o *Own) Memo(applied [][]model.Label) Memo {
	memo := o.memo
	if memo.Learned == "" {
		memo.Learned = o.learned.encode()
	}
	for row, own := range o.labels {
		if !slices.Equal(applied[row], own) {
			memo.Own = append(memo.Own, RowLabels{model.Row(row), own})
		}
	}
	return memo
}

// withLent puts lent labels after a row's stated ones, and drops the guesses that they overrule.
func (o *Own) withLent(own, lent []model.Label, removed []string) []model.Label {
	e := example{rowFacts: rowFacts{Removed: removed}}
	for _, l := range own {
		if l.Source.IsStated() {
			e.add(o.names, l)
		}
	}
	for _, l := range lent {
		l.Name = o.names.of(l.Name)
		e.add(o.names, l)
	}
	e.add(o.names, own...)
	slices.SortStableFunc(e.labels, displayOrder)
	return e.labels
}

// sourcesOf returns the rows that a backport takes labels from. A source that
// is itself a backport must be older, so that labels can be passed on in one pass from the oldest row.
func sourcesOf(x *model.Index, row model.Row) (sources []model.Row) {
	for _, link := range x.Merges[row].Links {
		isSource := link.Relation == model.CherryPickOf && link.Row != model.NoRow
		if isSource && (link.Row > row || !x.Merges[link.Row].Has(model.CherryPickOf)) {
			sources = append(sources, link.Row)
		}
	}
	return sources
}

// inherit gives a backport its sources' labels in each family where it states
// none. They replace its guesses, which rest on less.
func inherit(x *model.Index, row model.Row, all [][]model.Label) []model.Label {
	const inherited = "as its source "
	own := all[row]
	var taken []model.Label
	for _, source := range sourcesOf(x, row) {
		for _, l := range all[source] {
			stated := slices.ContainsFunc(own, func(have model.Label) bool { return have.Source.IsStated() && have.Family() == l.Family() })
			if !stated && !slices.Contains(x.Merges[row].Removed, l.Name) {
				if !strings.HasPrefix(l.Evidence, inherited) {
					l.Evidence = inherited + x.Merges[source].Ref() + ": " + l.Evidence
				}
				taken = with(taken, l)
			}
		}
	}
	if taken == nil {
		return own
	}
	own = slices.DeleteFunc(slices.Clone(own), func(l model.Label) bool { return l.Source == model.Inferred && hasFamily(taken, l.Family()) })
	for _, l := range taken {
		own = with(own, l)
	}
	slices.SortStableFunc(own, displayOrder)
	return own
}
