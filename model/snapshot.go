package model

import (
	"slices"

	"mergelog/model/text"
)

// Stage is a step of loading.
type Stage uint8

// The stages, in order.
const (
	ReadingMainline Stage = iota
	ReadingBranches
	ReadingPaths
	Labelling
)

func (s Stage) String() string {
	return [...]string{"reading merges", "reading branches", "reading paths", "labelling"}[s]
}

// Progress tells how far loading has come. Total is 0 where it is not known.
type Progress struct {
	Stage       Stage
	Done, Total int
}

func (p Progress) String() string {
	switch {
	case p.Total > 0:
		return p.Stage.String() + " " + text.Number(100*p.Done/p.Total) + "%"
	case p.Done > 0:
		return p.Stage.String() + " " + text.Number(p.Done)
	}
	return p.Stage.String()
}

// Snapshot is the part of an Index that a revision or range selects.
type Snapshot struct {
	*Index
	// Repo and Range are the names to show.
	Repo, Range string
	// Tip is the commit that the range ends at.
	Tip Hash
	// Rows are newest first.
	Rows []Row
	// Partial is true while more rows or labels may come.
	Partial bool
	// NoInfer leaves out inferred labels and batches.
	NoInfer bool
	// LastVisit is nil where the browser has never been closed.
	LastVisit *Visit

	shipping *Shipping
}

// Select returns the rows on the way to tip that none of the excluded commits
// reaches. The way runs along first parents, and under carriers and rollups; a
// pull request counts wherever tip reaches it.
func (x *Index) Select(tip CommitID, excluded []CommitID) []Row {
	g := x.Graph
	opens := make([]bool, len(g.Commits))
	for i := range x.Merges {
		if m := &x.Merges[i]; m.Kind == Carrier || m.Rollup {
			opens[m.Commit] = true
		}
	}
	in := g.reach([]CommitID{tip}, func(id CommitID) []CommitID {
		parents := g.Commits[id].Parents
		if opens[id] {
			return parents
		}
		return parents[:min(1, len(parents))]
	})
	reached, out := g.Ancestors(tip), g.Ancestors(excluded...)
	var rows []Row
	for i := range x.Merges {
		if c := x.Merges[i].Commit; (in[c] || reached[c] && x.Merges[i].Number != 0) && !out[c] {
			rows = append(rows, Row(i))
		}
	}
	return rows
}

// Contains reports whether the range selects the row.
func (h *Snapshot) Contains(row Row) bool {
	_, found := slices.BinarySearch(h.Rows, row)
	return found
}

// Prefer reorders rows so that those in the range come first.
func (h *Snapshot) Prefer(rows []Row) []Row {
	var inside, outside []Row
	for _, row := range rows {
		if h.Contains(row) {
			inside = append(inside, row)
		} else {
			outside = append(outside, row)
		}
	}
	return append(inside, outside...)
}

// Count returns how many rows of the range are merges, and how many are direct.
func (h *Snapshot) Count() (merges, direct int) {
	for _, row := range h.Rows {
		if h.Merges[row].IsDirect() {
			direct++
		}
	}
	return len(h.Rows) - direct, direct
}

// LabelsOf returns a row's labels.
func (h *Snapshot) LabelsOf(row Row) []Label {
	labels := h.Labels[row]
	for h.NoInfer && len(labels) > 0 && labels[len(labels)-1].Source == Inferred {
		labels = labels[:len(labels)-1]
	}
	return labels
}

// BatchOf returns a row's batch, or nil.
func (h *Snapshot) BatchOf(row Row) *Batch {
	i := h.Merges[row].Batch
	if i == NoBatch || h.NoInfer && h.Batches[i].Inferred {
		return nil
	}
	return &h.Batches[i]
}
