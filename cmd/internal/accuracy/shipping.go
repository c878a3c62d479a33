package main

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/release"
)

// shipping checks on: and releases against the backports that `git patch-id` proves.
// Reverted changes are left out, since neither git command knows of reverts.
func (o *oracle) shipping() ([]figure, error) {
	proven, err := o.proven()
	if err != nil {
		return nil, err
	}
	h := o.h
	proven = maps.Clone(proven)
	maps.DeleteFunc(proven, func(backport model.Row, sources []model.Row) bool {
		return h.Merges[backport].Has(model.RevertedBy) || slices.ContainsFunc(sources, func(row model.Row) bool { return h.Merges[row].Has(model.RevertedBy) })
	})
	backports := slices.Sorted(maps.Keys(proven))
	on, split := figure{name: "on: has the backport"}, figure{name: "on: and -on: split"}
	ancestors, releases := figure{name: "on: has the ancestor"}, figure{name: "Releases of backports"}
	for _, b := range release.ShippingOf(h).Branches() {
		with, without, err := o.sides("on:" + b.Name)
		if err != nil {
			return nil, err
		}
		held, err := o.commitsOf(b.Name)
		if err != nil {
			return nil, err
		}
		for _, row := range h.Rows {
			m := &h.Merges[row]
			example := m.Ref() + " on " + b.Name
			split.note(with[row] != without[row], with[row] == without[row], example)
			if held[m.Hash.String()] && !m.Has(model.RevertedBy) {
				ancestors.note(with[row], !with[row], example)
			}
		}
		for _, backport := range backports {
			if m := &h.Merges[backport]; held[m.Hash.String()] {
				// Of several rows with one patch, any may be the source.
				found := slices.ContainsFunc(proven[backport], func(row model.Row) bool { return with[row] })
				on.note(found, !found, h.Merges[slices.Min(proven[backport])].Ref()+" on "+b.Name)
			}
		}
	}
	backports = slices.DeleteFunc(backports, o.changesTaggedPackage)
	for i := 0; i < len(backports); i += max(1, len(backports)/samples) {
		m := &h.Merges[backports[i]]
		tags, _, err := o.firstTags(m, o.isOwn)
		if err != nil {
			return nil, err
		}
		// A backport that no release contains must give its source none.
		right := slices.ContainsFunc(proven[backports[i]], func(source model.Row) bool {
			shipments := release.ShippingOf(h).Shipments(source)
			if tags == nil {
				return !slices.ContainsFunc(shipments, func(s release.Shipment) bool { return s.By == backports[i] })
			}
			return slices.ContainsFunc(shipments, func(s release.Shipment) bool { return slices.Contains(tags, s.Tag.Name) })
		})
		releases.note(right, !right, m.Ref()+" in "+strings.Join(tags, ","))
	}
	return []figure{on, ancestors, split, releases}, nil
}

// sides returns the rows that match a term, and those that match its negation.
func (o *oracle) sides(term string) (with, without map[model.Row]bool, err error) {
	with, without = map[model.Row]bool{}, map[model.Row]bool{}
	for terms, found := range map[string]map[model.Row]bool{"is:any " + term: with, "is:any -" + term: without} {
		q, err := query.Parse(terms, time.Now())
		if err != nil {
			return nil, nil, err
		}
		result, err := new(query.Engine).Search(context.Background(), o.h, nil, query.Request{Query: q, ByDate: true})
		if err != nil {
			return nil, nil, err
		}
		for _, row := range result.Rows {
			found[row] = true
		}
	}
	return with, without, nil
}

// commitsOf reads the local branch, or else a remote's of that name.
func (o *oracle) commitsOf(branch string) (map[string]bool, error) {
	list, err := o.git("rev-list", branch, "--")
	if err != nil {
		list, err = o.git("rev-list", "--remotes=*/["+branch[:1]+"]"+branch[1:], "--")
	}
	held := map[string]bool{}
	for hash := range strings.FieldsSeq(list) {
		held[hash] = true
	}
	return held, err
}
