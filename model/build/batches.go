package build

import (
	"slices"

	"mergelog/model"
	"mergelog/model/text"
)

// findBatches groups the merges that were tested together.
func (b *builder) findBatches() []model.Batch {
	var batches []model.Batch
	open := func(batch model.Batch) int32 {
		batches = append(batches, batch)
		return int32(len(batches) - 1)
	}

	// Only identical lists are one batch. A retry shares members with the first try, but is another batch.
	byList := map[string]int32{}
	for _, d := range b.drafts {
		switch {
		case d.Rollup:
			batch := open(model.Batch{Listed: d.pr.Batch})
			for _, member := range d.members {
				b.merges[member.row].Batch = batch
			}
		case d.Shared && b.at[d.Commit] != d && b.at[d.Commit].Batch != model.NoBatch:
			d.Batch = b.at[d.Commit].Batch
		case len(d.pr.Batch) > 0 && !d.pr.Rollup:
			list := text.Refs(d.pr.Batch)
			if _, seen := byList[list]; !seen {
				byList[list] = open(model.Batch{Listed: d.pr.Batch})
			}
			// An octopus's other members find the batch at its commit, so its list is read only once.
			d.Batch, b.at[d.Commit].Batch = byList[list], byList[list]
		}
	}

	// The submit queue often leaves the list off a batch's first merge, and sometimes its last.
	join := func(d, neighbour *draft) {
		if d == nil || neighbour == nil || neighbour.Batch == model.NoBatch {
			return
		}
		if d.Batch == model.NoBatch && slices.Contains(batches[neighbour.Batch].Listed, d.Number) {
			d.Batch = neighbour.Batch
		}
	}
	for _, d := range b.drafts {
		join(b.before(d), d)
	}
	for _, d := range slices.Backward(b.drafts) {
		join(d, b.before(d))
	}

	for _, d := range slices.Backward(b.drafts) {
		if older := b.before(d); d.Batch == model.NoBatch && b.tideMergedTogether(older, d) {
			if older.Batch == model.NoBatch {
				older.Batch = open(model.Batch{Inferred: true})
			}
			if batches[older.Batch].Inferred {
				d.Batch = older.Batch
			}
		}
	}

	for _, d := range b.drafts {
		if d.Batch != model.NoBatch {
			batches[d.Batch].Members = append(batches[d.Batch].Members, d.row)
		}
	}
	for i := range batches {
		if batch := &batches[i]; batch.Listed == nil {
			for _, row := range slices.Backward(batch.Members) {
				batch.Listed = append(batch.Listed, b.drafts[row].Number)
			}
		}
	}
	return batches
}

// before returns the row that a row was merged on top of, or nil.
func (b *builder) before(d *draft) *draft {
	if d.Base == model.NoCommit {
		return nil
	}
	return b.at[d.Base]
}

// tideWindow is the longest gap, in seconds, between two merges of one Tide batch.
// It joins cluster-api's #10069 and #10071, which were merged 23 seconds apart.
const tideWindow = 30

// tideMergedTogether recognises Prow's Tide, which records nothing but merges a
// batch in quick succession, lowest number first. People merging by hand look
// the same, so only the bot's merges count.
func (b *builder) tideMergedTogether(older, newer *draft) bool {
	if older == nil || older.Number == 0 || older.Number >= newer.Number {
		return false
	}
	first, second := &b.commits[older.Commit], &b.commits[newer.Commit]
	gap := second.Authored - first.Authored
	return isProw(first) && isProw(second) && -tideWindow <= gap && gap <= tideWindow
}

func isProw(c *model.Commit) bool {
	return c.Author == "k8s-ci-robot" || c.Author == "Kubernetes Prow Robot" || c.Author == "kubernetes-prow[bot]"
}
