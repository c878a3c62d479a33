package build

import (
	"cmp"
	"slices"

	"mergelog/model"
	"mergelog/model/internal/dialect"
	"mergelog/model/internal/parallel"
)

// findRows walks every branch's mainline, then looks under the merges that may hide more.
// Mainlines go first so that a merge keeps its own branch's name when another
// branch merges that one in.
func (b *builder) findRows() {
	b.at = make([]*draft, len(b.commits))
	for _, branch := range b.Branches {
		from := len(b.drafts)
		b.addFirstParents(b.Graph.Find(branch.Tip), branch.Name, func(model.CommitID) bool { return true }, func(*draft) bool { return true })
		for _, d := range b.drafts[from:] {
			d.onMainline, d.OnReleaseBranch = true, branch.Release
		}
	}
	n := b.newNumbering()
	for _, d := range b.drafts {
		if len(b.commits[d.Commit].Parents) > 1 {
			n.noteImports(d)
		}
	}
	// Looking under a merge appends the rows that it finds.
	for i := 0; i < len(b.drafts); i++ {
		d, from := b.drafts[i], len(b.drafts)
		switch {
		case d.Kind == model.PlainMerge && n.carriesPRs(d):
			d.Kind = model.Carrier
			for _, side := range b.commits[d.Commit].Parents[1:] {
				b.addFirstParents(side, d.Into, d.Brought, n.isOwnUnderPlainMerge)
			}
		case d.pr.Rollup && len(b.commits[d.Commit].Parents) > 1:
			b.addRollupMembers(d)
		}
		for _, inner := range b.drafts[from:] {
			inner.OnReleaseBranch = d.OnReleaseBranch
		}
	}
	for _, d := range b.drafts {
		if !d.onMainline {
			n.used[keyOf(d)] = true
		}
	}
	n.addNested()
	b.sortRows()
	b.owner = owners(len(b.commits), b.merges)
}

// addFirstParents makes rows of the first parents from tip, until one already has a row or is not within.
// A commit whose number is another repository's becomes a row without a number.
func (b *builder) addFirstParents(tip model.CommitID, name string, within func(model.CommitID) bool, isOwn func(*draft) bool) {
	var chain []model.CommitID
	for id := tip; id != model.NoCommit && b.at[id] == nil && within(id); id = b.commits[id].FirstParent() {
		chain = append(chain, id)
	}
	prs := make([][]dialect.PR, len(chain))
	parallel.Each(len(chain), func(i int) { prs[i] = b.pullRequestsOf(chain[i]) })
	b.readClosingLines(chain, prs)
	rows := make([][]draft, len(chain))
	parallel.Each(len(chain), func(i int) {
		rows[i] = b.draftsFrom(chain[i], name, prs[i])
		if !isOwn(&rows[i][0]) {
			rows[i] = b.draftsFrom(chain[i], name, nil)
		}
	})
	var newer *draft
	for i, id := range chain {
		d := &rows[i][0]
		if newer != nil && b.isPartOf(newer, d) {
			// A flattened merge is no commit of its own pull request, any more than a real one.
			if b.wasFlattened(newer, d) && newer.Commits[0] == newer.Commit {
				newer.Commits = nil
			}
			newer.Base, newer.Commits = d.Base, append(newer.Commits, d.Commits...)
			b.at[id] = newer
			continue
		}
		for j := range rows[i] {
			newer = b.add(&rows[i][j])
		}
	}
}

// isPartOf reports whether older, the commit below a row, landed as a part of it.
func (b *builder) isPartOf(d, older *draft) bool {
	return shareTrailer(d, older) || b.wasRebasedWith(d, older) || b.wasFlattened(d, older) || b.landedWith(d, older)
}

// shareTrailer reports whether two rebased commits name the same pull request in their trailers.
func shareTrailer(a, b *draft) bool {
	return a.pr.Spans && b.pr.Spans && a.pr.Number == b.pr.Number && a.pr.URL == b.pr.URL
}

func (b *builder) add(d *draft) *draft {
	b.drafts, b.at[d.Commit] = append(b.drafts, d), d
	return d
}

// draftsOf returns one row for each pull request that a commit names, and at least one.
func (b *builder) draftsOf(id model.CommitID, into string) []draft {
	return b.draftsFrom(id, into, b.pullRequestsOf(id))
}

// pullRequestsOf returns the pull requests that a commit's message names by itself.
func (b *builder) pullRequestsOf(id model.CommitID) []dialect.PR {
	_, message := dialect.Origin(b.commits[id].Message)
	prs := dialect.Parse(message, len(b.commits[id].Parents))
	// A commit that was copied from another project still has that project's trailer.
	if prs != nil && prs[0].Spans && !b.remote.mayBe(prs[0].Project) {
		return nil
	}
	return prs
}

func (b *builder) draftsFrom(id model.CommitID, into string, prs []dialect.PR) []draft {
	c, kind := &b.commits[id], model.PullRequest
	if prs == nil {
		kind, prs = model.Direct, []dialect.PR{dialect.Plain(c.Message, len(c.Parents))}
		if len(c.Parents) > 1 {
			kind = model.PlainMerge
		}
	}
	drafts := make([]draft, len(prs))
	for i := range prs {
		pr := &prs[i]
		m := &model.Merge{
			Hash: c.Hash, Base: c.FirstParent(), Commit: id, Kind: kind, Shared: len(prs) > 1,
			Number: pr.Number, Time: c.Committed, Branch: pr.Branch, Into: into, Batch: model.NoBatch,
		}
		switch {
		case len(c.Parents) < 2:
			m.Commits = []model.CommitID{id}
		case len(c.Parents) == len(prs)+1:
			// An octopus has a parent for each pull request, in the order listed.
			m.Commits = b.Graph.Between(m.Base, c.Parents[i+1])
			m.OwnBranch = m.Shared && len(m.Commits) > 0
		default:
			m.Commits = b.Graph.Between(m.Base, c.Parents[1:]...)
		}
		drafts[i] = draft{Merge: m, pr: pr, origin: originOf(c), numberInMessage: true}
		b.joinByCommit(&drafts[i])
	}
	return drafts
}

// isOwnUnderPlainMerge gives the benefit of the doubt: `git pull` pushes the mainline itself under such a merge.
func (n *numbering) isOwnUnderPlainMerge(d *draft) bool {
	if d.Number == 0 {
		return !n.imported[n.root[d.Commit]]
	}
	return n.isOwn(d, true)
}

// carriesPRs reports whether one of our pull requests lies under a plain merge.
func (n *numbering) carriesPRs(d *draft) bool {
	return slices.ContainsFunc(d.Commits, func(id model.CommitID) bool {
		if row := n.at[id]; row != nil {
			return row.Kind == model.PullRequest
		}
		c := &n.commits[id]
		prs := dialect.Parse(c.Message, len(c.Parents))
		return len(n.pullsAt[id]) > 0 || prs != nil && n.isOwnUnderPlainMerge(&draft{
			Merge: &model.Merge{Commit: id, Number: prs[0].Number, Time: c.Committed, Branch: prs[0].Branch}, pr: &prs[0],
		})
	})
}

func (b *builder) addRollupMembers(rollup *draft) {
	for id := b.commits[rollup.Commit].Parents[1]; rollup.Brought(id); id = b.commits[id].FirstParent() {
		d := &b.draftsOf(id, rollup.Into)[0]
		isMember := slices.Contains(rollup.pr.Batch, d.Number) || len(rollup.pr.Batch) == 0 && d.pr.RollupMember
		if d.Kind == model.PullRequest && isMember && b.at[id] == nil {
			// A member lands when its rollup does, not when the rollup was made.
			d.Time = rollup.Time
			rollup.Rollup, rollup.members = true, append(rollup.members, b.add(d))
		}
	}
}

// sortRows orders by date, but never puts a commit below its ancestor, whatever
// their clocks said.
func (b *builder) sortRows() {
	dates := make([]int64, len(b.commits))
	for id := range b.commits {
		c := &b.commits[id]
		dates[id] = c.Committed
		if d := b.at[id]; d != nil && d.Commit == model.CommitID(id) {
			dates[id] = d.Time
		}
		for _, parent := range c.Parents {
			if parent != model.NoCommit {
				dates[id] = max(dates[id], dates[parent])
			}
		}
	}
	type dated struct {
		date int64
		*draft
	}
	order := make([]dated, len(b.drafts))
	for i, d := range b.drafts {
		order[i] = dated{dates[d.Commit], d}
	}
	slices.SortFunc(order, func(x, y dated) int {
		if x.date != y.date {
			return cmp.Compare(y.date, x.date)
		}
		return cmp.Or(cmp.Compare(y.Commit, x.Commit), y.Number-x.Number)
	})
	b.merges = make([]model.Merge, len(b.drafts))
	parallel.Each(len(b.drafts), func(row int) {
		d := order[row].draft
		b.drafts[row], b.merges[row] = d, *d.Merge
		d.row, d.Merge = model.Row(row), &b.merges[row]
	})
}

// owners returns the row that each commit belongs to: its own, or else the innermost row that first brought it in.
func owners(commits int, merges []model.Merge) []model.Row {
	owner := slices.Repeat([]model.Row{model.NoRow}, commits)
	for row := range merges {
		owner[merges[row].Commit] = model.Row(row)
	}
	for row := len(merges) - 1; row >= 0; row-- {
		if m := &merges[row]; m.Kind != model.Carrier {
			for _, id := range m.Commits {
				if owner[id] == model.NoRow {
					owner[id] = model.Row(row)
				}
			}
		}
	}
	return owner
}
