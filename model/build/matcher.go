package build

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"mergelog/model"
	"mergelog/model/internal/dialect"
	"mergelog/model/internal/parallel"
	"mergelog/model/internal/title"
)

const (
	day = 24 * 60 * 60
	// maxLead is how long before its source a backport may merge. A row that reaches the main branch later is a forward port.
	maxLead = 45 * day
	// maxLag is how far apart the rows of one change may be.
	maxLag = 2 * 365 * day
)

// matcher holds what the evidence is looked up in, and makes the links that it proves.
type matcher struct {
	*model.Index
	// backports are the rows to find sources for, oldest first.
	backports []model.Row
	// siblingsToo lets a source be on another release branch.
	siblingsToo bool
	// settled holds the backports' commits whose source is known.
	settled map[model.CommitID]bool

	owner []model.Row
	// forkedAt holds each commit's newest ancestor on the main branch.
	forkedAt []model.CommitID
	mainTip  model.CommitID
	// crossed is true for a commit that may have another release branch's among its ancestors.
	crossed []bool
	// titleKeys go with the rows, and subjectKeys with the commits.
	titleKeys, subjectKeys []uint64

	// These hold the keys that some backport has. Their rows are newest first.
	byWords    map[uint64][]model.Row
	bySubject  map[uint64][]model.CommitID
	byAuthored map[int64][]model.CommitID
	byNumber   map[int][]model.Row
	byPath     func() map[model.PathID][]model.Row

	// These remember what has been worked out of a title.
	words    map[model.Row][]string
	gistKeys map[model.Row]uint64
}

// newMatcher returns nil for an index without backports.
func newMatcher(x *model.Index) *matcher {
	m := &matcher{Index: x, settled: map[model.CommitID]bool{}, words: map[model.Row][]string{}, gistKeys: map[model.Row]uint64{}}
	onMain := func(other *model.Merge) bool { return !other.OnReleaseBranch }
	for i := range slices.Backward(x.Merges) {
		row, b := model.Row(i), &x.Merges[i]
		// What was picked from a release branch to the main one began there.
		if b.OnReleaseBranch && b.Kind != model.Carrier && !b.Rollup && !slices.ContainsFunc(x.Linked(row, model.CherryPickedAs), onMain) {
			m.backports = append(m.backports, row)
		}
	}
	if m.backports == nil {
		return nil
	}
	m.owner = owners(len(x.Graph.Commits), x.Merges)
	m.forkedAt = x.Graph.ForkPoints()
	m.mainTip = slices.Max(m.forkedAt)
	m.crossed = m.findCrossings()
	m.byPath = sync.OnceValue(m.indexPaths)
	m.indexWords()
	return m
}

func (m *matcher) findCrossings() []bool {
	commits, crossed := m.Graph.Commits, make([]bool, len(m.owner))
	isOfOneBranch := func(a, b model.Row) bool {
		return a != model.NoRow && b != model.NoRow && m.Merges[a].Into == m.Merges[b].Into
	}
	for id := range commits {
		crossed[id] = slices.ContainsFunc(commits[id].Parents, func(parent model.CommitID) bool {
			isOnMain := parent <= m.forkedAt[id]
			return !isOnMain && (crossed[parent] || !isOfOneBranch(m.owner[id], m.owner[parent]))
		})
	}
	return crossed
}

// indexWords files every row and commit under the titles, subjects, dates and numbers that the backports have.
func (m *matcher) indexWords() {
	commits := m.Graph.Commits
	m.titleKeys, m.subjectKeys = make([]uint64, len(m.Merges)), make([]uint64, len(commits))
	parallel.Each(len(m.Merges), func(row int) { m.titleKeys[row] = title.Key(title.Core(m.Merges[row].Title)) })
	parallel.Each(len(commits), func(id int) { m.subjectKeys[id] = title.Key(title.Core(commits[id].Subject())) })

	m.byWords, m.bySubject = map[uint64][]model.Row{}, map[uint64][]model.CommitID{}
	m.byAuthored, m.byNumber = map[int64][]model.CommitID{}, make(map[int][]model.Row, len(m.Merges))
	for _, row := range m.backports {
		m.byWords[m.titleKeys[row]] = nil
		for _, id := range m.openCommits(row) {
			m.byWords[m.subjectKeys[id]], m.bySubject[m.subjectKeys[id]], m.byAuthored[commits[id].Authored] = nil, nil, nil
		}
	}
	delete(m.byWords, 0)
	for i := range m.Merges {
		row, merge := model.Row(i), &m.Merges[i]
		if merge.Kind == model.Carrier {
			continue
		}
		if merge.Number != 0 {
			m.byNumber[merge.Number] = append(m.byNumber[merge.Number], row)
		}
		addIfWanted(m.byWords, m.titleKeys[row], row)
		// `git cherry-pick -m 1` copies a merge too.
		for _, id := range append([]model.CommitID{merge.Commit}, merge.Commits...) {
			if m.owner[id] == row && commits[id].FirstParent() != model.NoCommit {
				addIfWanted(m.byWords, m.subjectKeys[id], row)
				addIfWanted(m.bySubject, m.subjectKeys[id], id)
				addIfWanted(m.byAuthored, commits[id].Authored, id)
			}
		}
	}
}

// maxFiled bounds the values under one key, so that a subject used by thousands does not take quadratic time.
const maxFiled = 256

func addIfWanted[K, V comparable](filed map[K][]V, key K, value V) {
	values, wanted := filed[key]
	isRepeat := len(values) > 0 && values[len(values)-1] == value
	if wanted && !isRepeat && len(values) < maxFiled {
		filed[key] = append(values, value)
	}
}

// indexPaths files the rows under the paths that the open backports changed.
func (m *matcher) indexPaths() map[model.PathID][]model.Row {
	wanted := make([]bool, len(m.Paths))
	for _, row := range m.backports {
		for _, path := range m.PathsOf(row) {
			wanted[path] = wanted[path] || m.isOpen(row)
		}
	}
	byPath := map[model.PathID][]model.Row{}
	for row, paths := range m.Changed {
		for _, path := range paths {
			if wanted[path] {
				byPath[path] = append(byPath[path], model.Row(row))
			}
		}
	}
	return byPath
}

// isOpen reports whether a row's source is still to be found.
func (m *matcher) isOpen(row model.Row) bool { return !m.Merges[row].Has(model.CherryPickOf) }

// openCommits returns a row's own commits whose source is still to be found, oldest first.
func (m *matcher) openCommits(row model.Row) (open []model.CommitID) {
	b := &m.Merges[row]
	for _, id := range slices.Backward(b.Commits) {
		c := &m.Graph.Commits[id]
		if m.owner[id] != row || len(c.Parents) != 1 || c.Parents[0] == model.NoCommit || m.settled[id] {
			continue
		}
		if m.isOpen(row) || len(b.Commits) > 1 && !strings.Contains(c.Message, "picked from commit") {
			open = append(open, id)
		}
	}
	return open
}

func (m *matcher) numbered(digits string) (rows []model.Row) {
	for _, n := range dialect.Numbers(digits) {
		rows = append(rows, m.byNumber[n]...)
	}
	return rows
}

func (m *matcher) tellingWords(row model.Row) []string {
	words, known := m.words[row]
	if !known {
		words = title.TellingWords(m.Merges[row].Title)
		m.words[row] = words
	}
	return words
}

func (m *matcher) gistKey(row model.Row) uint64 {
	key, known := m.gistKeys[row]
	if !known {
		key = title.Key(title.Gist(m.Merges[row].Title))
		m.gistKeys[row] = key
	}
	return key
}

// gap is the time between two rows, in seconds.
func (m *matcher) gap(a, b model.Row) int64 {
	after := m.Merges[a].Time - m.Merges[b].Time
	return max(after, -after)
}

// sameWords returns the eligible rows that have a title or a subject with that key.
func (m *matcher) sameWords(backport model.Row, key uint64) []model.Row {
	return slices.DeleteFunc(slices.Clone(m.byWords[key]), func(source model.Row) bool { return !m.eligible(source, backport) })
}

// sameRareFile returns the eligible rows that fit, of those nearest in time, that changed the
// backport's least often changed file. A file that only the backport changed is passed over.
func (m *matcher) sameRareFile(backport model.Row, fits func(model.Row) bool) (rows []model.Row) {
	const reach = 64
	var rarest []model.Row
	for _, path := range m.PathsOf(backport) {
		if others := m.byPath()[path]; len(others) > 1 && (rarest == nil || len(others) < len(rarest)) {
			rarest = others
		}
	}
	at, _ := slices.BinarySearch(rarest, backport)
	for _, source := range rarest[max(0, at-reach):min(len(rarest), at+reach)] {
		if fits(source) && m.eligible(source, backport) {
			rows = append(rows, source)
		}
	}
	return rows
}

// shareFiles reports whether two rows are known to have changed a file of the same name.
func (m *matcher) shareFiles(a, b model.Row) bool {
	return len(m.PathsOf(a)) > 0 && len(m.PathsOf(b)) > 0 && !areApart(m.Index, a, b)
}

// isOneOnEachBranch reports whether no branch has two of the rows, other than a change and its second landing.
func (m *matcher) isOneOnEachBranch(rows []model.Row) bool {
	taken := map[string]bool{}
	for _, row := range rows {
		if merge := &m.Merges[row]; !merge.Has(model.Relands) {
			if taken[merge.Into] {
				return false
			}
			taken[merge.Into] = true
		}
	}
	return true
}

// standing is where and when a source merged, as a backport sees it. The likeliest comes first.
type standing int

const (
	mainBefore standing = iota
	// mainAfter is within maxLead.
	mainAfter
	siblingBefore
	siblingAfter
	forwardPort
)

func (m *matcher) standingOf(backport, source model.Row) standing {
	lead := m.Merges[source].Time - m.Merges[backport].Time
	switch onRelease := m.Merges[source].OnReleaseBranch; {
	case onRelease && source > backport:
		return siblingBefore
	case onRelease:
		return siblingAfter
	case lead <= 0:
		return mainBefore
	case lead <= maxLead:
		return mainAfter
	}
	return forwardPort
}

// eligible reports whether a row is on another branch, at a likely time, and not in the backport's past.
func (m *matcher) eligible(source, backport model.Row) bool {
	s, b := &m.Merges[source], &m.Merges[backport]
	if s.Into == b.Into || s.Kind == model.Carrier || s.Commit <= m.forkedAt[b.Commit] || m.gap(backport, source) > maxLag {
		return false
	}
	onTopicBranch := !s.OnReleaseBranch && s.Commit > m.mainTip
	switch m.standingOf(backport, source) {
	case mainBefore, mainAfter:
		return !onTopicBranch
	case siblingBefore:
		// One release branch may have forked from another.
		return m.siblingsToo && m.isOpen(backport) && (!m.crossed[b.Commit] || !m.Graph.Holds(b.Commit, s.Commit))
	case siblingAfter:
		// Without a source of its own, the later one will be linked to the earlier.
		return m.siblingsToo && m.isOpen(backport) && len(m.originsOf(source)) == 1
	}
	alreadyMergedUp := b.Commit < s.Commit
	return m.siblingsToo && m.isOpen(backport) && m.isOpen(source) && !onTopicBranch && !alreadyMergedUp
}

// originsOf returns a row's links to sources that are no backports themselves.
func (m *matcher) originsOf(row model.Row) (links []model.Link) {
	for _, link := range m.Merges[row].Links {
		if link.Relation == model.CherryPickOf && (link.Row == model.NoRow || m.isOpen(link.Row)) {
			links = append(links, link)
		}
	}
	return links
}

// compare orders sources by their standing, and then by how near they merged. Of siblings, the first to merge is best.
func (m *matcher) compare(backport, x, y model.Row) int {
	rank := func(source model.Row) int64 {
		after := m.Merges[source].Time - m.Merges[backport].Time
		if m.standingOf(backport, source) == mainBefore {
			return -after
		}
		return after
	}
	return cmp.Or(cmp.Compare(m.standingOf(backport, x), m.standingOf(backport, y)), cmp.Compare(rank(x), rank(y)), cmp.Compare(x, y))
}

func (m *matcher) best(backport model.Row, sources []model.Row) model.Row {
	return slices.MinFunc(sources, func(x, y model.Row) int { return m.compare(backport, x, y) })
}

// link records that two rows are one change, as a link from the copy to what it copies.
func (m *matcher) link(backport, source model.Row, why model.Evidence) {
	link := model.Link{Relation: model.CherryPickOf, Number: m.Merges[source].Number, Row: source}
	switch m.standingOf(backport, source) {
	case siblingAfter:
		origins := m.originsOf(source)
		if len(origins) != 1 {
			return
		}
		link = origins[0]
	case forwardPort:
		link.Number, link.Row = m.Merges[backport].Number, backport
		backport = source
	}
	link.Evidence = why
	m.connect(backport, link)
}

// connect makes a link, unless its target is on the row's own branch or is a copy of the row.
func (m *matcher) connect(row model.Row, link model.Link) {
	b := &m.Merges[row]
	if link.Row == model.NoRow {
		connect(b, row, link, nil)
		return
	}
	target := &m.Merges[link.Row]
	if target.Into != b.Into && !slices.Contains(m.Linked(link.Row, model.CherryPickOf), b) {
		connect(b, row, link, target)
	}
}

// linkOrigins links the backport of a backport to the change that both are of.
func (m *matcher) linkOrigins(row model.Row) {
	for _, link := range slices.Clone(m.Merges[row].Links) {
		if link.Relation != model.CherryPickOf || link.Row == model.NoRow {
			continue
		}
		origins := m.originsOf(link.Row)
		if len(origins) > 1 && len(m.Merges[link.Row].Commits) > len(m.Merges[row].Commits) {
			// It took only a part of a bundle.
			markPartial(m.Index, row, link.Row)
			continue
		}
		for _, origin := range origins {
			origin.Evidence = max(origin.Evidence, link.Evidence)
			m.connect(row, origin)
		}
	}
}
