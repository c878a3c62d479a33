package load

import (
	"cmp"
	"context"
	"slices"

	"mergelog/model"
	"mergelog/model/build"
	"mergelog/model/digest"
)

// This file gives the rows their paths, from an earlier index or from the comparisons.

// askForRows asks for those of the rows' changes that are still unknown, and returns the sum of each. Nothing can be asked after it.
func (p *pathFinder) askForRows(x *model.Index) (sums []uint64) {
	earlierRow := make(map[uint64]int32, len(p.earlier.Changes))
	for row, sum := range p.earlier.Changes {
		earlierRow[sum] = int32(row)
	}
	p.recalled, p.numbers = make([][]model.PathID, len(x.Merges)), slices.Repeat([]int{-1}, len(x.Merges))
	sums = make([]uint64, len(x.Merges))
	var summer digest.Summer[build.Trees]
	var pair build.Trees
	for row := range x.Merges {
		var known bool
		pair, known = build.TreesOf(x, &x.Merges[row])
		if !known {
			continue
		}
		sums[row] = summer.Sum(&pair)
		if before, found := earlierRow[sums[row]]; found {
			p.recalled[row] = p.earlier.Index.PathsOf(model.Row(before))
		}
		if p.recalled[row] == nil {
			p.numbers[row] = p.ask(pair)
		}
	}
	p.handOver()
	close(p.runs)
	return sums
}

// fill waits for the paths, and returns x with them. They are numbered afresh, in row order, so that
// nothing depends on which worker came first or on what an earlier index held.
func (p *pathFinder) fill(ctx context.Context, x *model.Index, report func(model.Progress)) (*model.Index, error) {
	p.wait(report)
	if err := cmp.Or(p.err, ctx.Err()); err != nil {
		return nil, err
	}
	// The known paths go after those found, each standing for its twin if it was found again.
	var twins []model.PathID
	if known := p.earlier.Index; known != nil {
		twins, p.paths = make([]model.PathID, 0, len(known.Paths)), slices.Grow(p.paths, len(known.Paths))
		for _, path := range known.Paths {
			id, found := p.ids[path]
			if !found {
				id, p.paths = model.PathID(len(p.paths)), append(p.paths, path)
			}
			twins = append(twins, id)
		}
	}
	filled := *x
	filled.Changed, filled.Paths = make([][]model.PathID, len(x.Merges)), slices.Grow(filled.Paths, len(p.paths))
	renumbered := make([]model.PathID, len(p.paths))
	var spare []model.PathID
	for row, number := range p.numbers {
		found := p.recalled[row]
		if number >= 0 {
			found = p.changed[number]
		}
		if found == nil {
			continue
		}
		if len(spare) <= len(found) {
			spare = make([]model.PathID, len(found)+4096)
		}
		filled.Changed[row], spare = spare[:len(found):len(found)], spare[len(found):]
		for i, id := range found {
			if number < 0 {
				id = twins[id]
			}
			if renumbered[id] == 0 {
				filled.Paths = append(filled.Paths, p.paths[id])
				renumbered[id] = model.PathID(len(filled.Paths))
			}
			filled.Changed[row][i] = renumbered[id] - 1
		}
	}
	return &filled, nil
}
