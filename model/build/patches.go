package build

import (
	"cmp"
	"slices"

	"mergelog/model"
	"mergelog/model/internal/title"
)

// suspect is a possible source, which equal patch ids would prove.
type suspect struct {
	backport, source model.Row
	// commit is the backport's, or NoCommit for its whole change.
	commit      model.CommitID
	own, theirs Trees
}

// maxSuspects bounds the patches read for one backport or commit.
const maxSuspects = 8

// linkEqualPatches is the last resort, since it reads the files' contents.
func (m *matcher) linkEqualPatches(patchIDs func([]Trees) []PatchID) {
	var suspects []suspect
	for _, row := range m.backports {
		suspects = append(suspects, m.commitSuspects(row)...)
		if m.isOpen(row) {
			suspects = append(suspects, m.rowSuspects(row)...)
		}
	}
	linked := suspect{backport: model.NoRow}
	for _, s := range equalPatches(suspects, patchIDs) {
		isNext := linked.backport != s.backport || linked.commit != s.commit
		if isNext && m.eligible(s.source, s.backport) {
			linked = s
			m.link(s.backport, s.source, model.SamePatch)
		}
	}
}

// commitSuspects pairs each open commit with those of the same subject, best first.
func (m *matcher) commitSuspects(backport model.Row) (suspects []suspect) {
	commits := m.Graph.Commits
	treesOf := func(id model.CommitID) Trees { return Trees{commits[commits[id].Parents[0]].Tree, commits[id].Tree} }
	sources := m.Linked(backport, model.CherryPickOf)
	isOfKnownSource := func(id model.CommitID) bool { return slices.Contains(sources, &m.Merges[m.owner[id]]) }
	for _, id := range m.openCommits(backport) {
		same := m.bySubject[m.subjectKeys[id]]
		if slices.ContainsFunc(same, isOfKnownSource) {
			continue
		}
		same = slices.DeleteFunc(slices.Clone(same), func(other model.CommitID) bool {
			return !m.eligible(m.owner[other], backport) || areApart(m.Index, backport, m.owner[other])
		})
		slices.SortFunc(same, func(x, y model.CommitID) int {
			return cmp.Or(m.compare(backport, m.owner[x], m.owner[y]), cmp.Compare(x, y))
		})
		for _, other := range same[:min(len(same), maxSuspects)] {
			suspects = append(suspects, suspect{backport, m.owner[other], id, treesOf(id), treesOf(other)})
		}
	}
	return suspects
}

// rowSuspects pairs a backport with the rows that changed just the same files, best first.
// Where there are many, as for go.mod, it keeps those whose titles are most alike, and then the nearest.
func (m *matcher) rowSuspects(backport model.Row) (suspects []suspect) {
	same := slices.DeleteFunc(m.sameRareFile(backport), func(source model.Row) bool {
		return !slices.Equal(m.PathsOf(source), m.PathsOf(backport))
	})
	if len(same) > maxSuspects {
		overlap := func(source model.Row) float64 { return title.Overlap(m.tellingWords(backport), m.tellingWords(source)) }
		distance := func(source model.Row) model.Row { return max(source-backport, backport-source) }
		slices.SortStableFunc(same, func(x, y model.Row) int {
			return cmp.Or(cmp.Compare(overlap(y), overlap(x)), cmp.Compare(distance(x), distance(y)))
		})
		same = same[:maxSuspects]
	}
	slices.SortFunc(same, func(x, y model.Row) int { return m.compare(backport, x, y) })
	own, _ := TreesOf(m.Index, &m.Merges[backport])
	for _, source := range same {
		theirs, _ := TreesOf(m.Index, &m.Merges[source])
		suspects = append(suspects, suspect{backport, source, model.NoCommit, own, theirs})
	}
	return suspects
}

// equalPatches returns the suspects whose patch ids agree.
func equalPatches(suspects []suspect, patchIDs func([]Trees) []PatchID) (proven []suspect) {
	side := func(of func(suspect) Trees) []PatchID {
		changes := make([]Trees, len(suspects))
		for i, s := range suspects {
			changes[i] = of(s)
		}
		return patchIDs(changes)
	}
	// In a clone without files' contents, the backports' own changes are all that is tried.
	own := map[Trees]PatchID{}
	for i, id := range side(func(s suspect) Trees { return s.own }) {
		own[suspects[i].own] = id
	}
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return own[s.own] == 0 })
	for i, id := range side(func(s suspect) Trees { return s.theirs }) {
		if id == own[suspects[i].own] {
			proven = append(proven, suspects[i])
		}
	}
	return proven
}
