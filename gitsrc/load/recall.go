package load

import (
	"slices"

	"mergelog/model"
	"mergelog/model/build"
)

// recaller finds changes among the rows of an earlier index.
type recaller struct {
	known *model.Index
	// rowAt holds the row that ends at each commit, and next follows the last row found.
	rowAt []model.Row
	next  model.Row
}

func newRecaller(known *model.Index) *recaller {
	r := &recaller{known: known, rowAt: slices.Repeat([]model.Row{model.NoRow}, len(known.Graph.Commits))}
	for row := range known.Changed {
		_, tip := known.Span(&known.Merges[row])
		r.rowAt[tip] = model.Row(row)
	}
	return r
}

// paths returns nil for a change that is new. Rows keep their order, which saves nearly every search.
func (r *recaller) paths(pair build.Trees, tip *model.Commit) []model.PathID {
	isIt := func(row model.Row) bool {
		if row == model.NoRow || int(row) >= len(r.known.Changed) {
			return false
		}
		before, known := build.TreesOf(r.known, &r.known.Merges[row])
		return known && before == pair
	}
	row := r.next
	if !isIt(row) {
		id := r.known.Graph.Find(tip.Hash)
		if id == model.NoCommit || !isIt(r.rowAt[id]) {
			return nil
		}
		row = r.rowAt[id]
	}
	r.next = row + 1
	return r.known.Changed[row]
}
