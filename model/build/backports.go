package build

import (
	"cmp"
	"slices"
	"strings"

	"mergelog/model/text"

	"mergelog/model"
	"mergelog/model/internal/dialect"
	"mergelog/model/internal/parallel"
	"mergelog/model/internal/title"
)

// A backport may merge a little before its source, or long after.
const (
	maxLead = 45 * 24 * 60 * 60
	maxLag  = 2 * 365 * 24 * 60 * 60
	// maxCandidates bounds the patches read for one backport. The nearest in time are kept.
	maxCandidates = 24
)

// matcher finds the sources of the rows on release branches.
type matcher struct {
	*model.Index
	owner []model.Row
	// forkedAt holds each commit's newest ancestor on the main line.
	forkedAt []model.CommitID
	mainTip  model.CommitID
	// backports are the rows to find sources for, oldest first.
	backports []model.Row
}

// linkBackports links the backports that do not name their source. From surest
// to least sure: a commit that kept its author, date and subject; an equal patch
// id; the source's number or title in the backport's title.
func linkBackports(x *model.Index, patchIDs func([]Trees) []PatchID) {
	m := &matcher{Index: x}
	for row := range slices.Backward(x.Merges) {
		// What was picked from a release branch to the main line began there.
		began := slices.ContainsFunc(x.Linked(model.Row(row), model.CherryPickedAs), func(as *model.Merge) bool { return !as.OnReleaseBranch })
		if b := &x.Merges[row]; b.OnReleaseBranch && b.Kind != model.Carrier && !b.Rollup && !began {
			m.backports = append(m.backports, model.Row(row))
		}
	}
	if m.backports == nil {
		return
	}
	m.owner = owners(len(x.Graph.Commits), x.Merges)
	m.forkedAt = x.Graph.ForkPoints()
	m.mainTip = slices.Max(m.forkedAt)
	suspects := m.linkCopies()
	proven := equalPatches(append(suspects, m.samePaths()...), patchIDs)
	m.linkProven(proven, false)
	m.linkBundles()
	m.linkTitles()
	m.linkProven(proven, true)
	for _, row := range m.backports {
		m.linkOrigins(row)
		if b, sources := &x.Merges[row], x.Linked(row, model.CherryPickOf); sources != nil && (b.ByBot || len(sources) == 1 && slices.Contains(b.CoAuthors, cmp.Or(sources[0].FullName, sources[0].Author))) {
			credit(b, sources[0])
		}
	}
}

// linkOrigins links the backport of a backport to the change that both are of.
func (m *matcher) linkOrigins(row model.Row) {
	for _, between := range m.Linked(row, model.CherryPickOf) {
		// Of a bundle it may have taken only a part.
		if len(between.Commits) > len(m.Merges[row].Commits) {
			continue
		}
		for _, link := range between.Links {
			if link.Relation == model.CherryPickOf && link.Row != model.NoRow && m.Merges[link.Row].Into != m.Merges[row].Into {
				connect(&m.Merges[row], row, link, &m.Merges[link.Row])
			}
		}
	}
}

// mayBeSource reports whether a row is on another branch, at a likely time, and not already in the backport's past.
func (m *matcher) mayBeSource(source, backport model.Row) bool {
	s, b := &m.Merges[source], &m.Merges[backport]
	if s.Into == b.Into || s.Kind == model.Carrier || s.Commit <= m.forkedAt[b.Commit] || b.Time-s.Time > maxLag {
		return false
	}
	if s.OnReleaseBranch {
		return source > backport
	}
	return s.Time-b.Time <= maxLead && s.Commit <= m.mainTip
}

// better orders sources: the main line's first, then those merged before the backport, then the nearest.
func (m *matcher) better(backport, x, y model.Row) int {
	rank := func(row model.Row) (class int, gap int64) {
		s := &m.Merges[row]
		if gap = m.Merges[backport].Time - s.Time; s.OnReleaseBranch {
			return 2, -gap
		} else if gap < 0 {
			return 1, -gap
		}
		return 0, gap
	}
	xClass, xGap := rank(x)
	yClass, yGap := rank(y)
	return cmp.Or(xClass-yClass, cmp.Compare(xGap, yGap), cmp.Compare(x, y))
}

// link records a source, unless that is itself the backport of one that is already linked.
func (m *matcher) link(backport, source model.Row) {
	b, s := &m.Merges[backport], &m.Merges[source]
	if !s.OnReleaseBranch || !b.Has(model.CherryPickOf) {
		connect(b, backport, model.Link{Relation: model.CherryPickOf, Number: s.Number, Row: source}, s)
	}
}

// squashedSubject is a line of the list that GitHub makes of a squash's commits.
var squashedSubject = text.Pattern(`(?m)^\* (.*) \(#(\d+)\)$`)

// linkBundles links a squash of several backports to each source whose subject it lists.
func (m *matcher) linkBundles() {
	type listed struct {
		number int
		title  uint64
	}
	wanted := map[listed][]model.Row{}
	for _, row := range m.backports {
		if body := m.Merges[row].Body; strings.Contains(body, "(#") {
			for _, found := range squashedSubject().FindAllStringSubmatch(body, -1) {
				for _, n := range dialect.Numbers(found[2]) {
					key := listed{n, title.Key(found[1])}
					wanted[key] = append(wanted[key], row)
				}
			}
		}
	}
	for source := len(m.Merges) - 1; source >= 0 && len(wanted) > 0; source-- {
		for _, row := range wanted[listed{m.Merges[source].Number, title.Key(m.Merges[source].Title)}] {
			if m.mayBeSource(model.Row(source), row) {
				m.link(row, model.Row(source))
			}
		}
	}
}

// citedNumbers is what a squash of a backport keeps of its source's subject: "TITLE (#1)", "TITLE (GH-1)".
var citedNumbers = text.Pattern(`(?: \((?:#|GH-)\d+\))+$`)

// linkTitles links the backports that are left by a number in the title, or by a title that only one row can mean.
func (m *matcher) linkTitles() {
	byNumber, byWords := map[int][]model.Row{}, map[uint64][]model.Row{}
	numbersOf := func(b *model.Merge) []int {
		return append(dialect.Numbers(citedNumbers().FindString(b.Title)), b.Number)
	}
	wordsOf := func(b *model.Merge) uint64 { return title.Key(title.Core(b.Title)) }
	var unlinked []model.Row
	for _, row := range m.backports {
		if b := &m.Merges[row]; !b.Has(model.CherryPickOf) {
			unlinked = append(unlinked, row)
			for _, n := range numbersOf(b) {
				byNumber[n] = nil
			}
			if title.IsForBranch(b.Title) {
				byWords[wordsOf(b)] = nil
			}
		}
	}
	delete(byNumber, 0)
	delete(byWords, 0)
	titles := make([]uint64, len(m.Merges))
	if len(byWords) > 0 {
		parallel.Each(len(titles), func(row int) { titles[row] = wordsOf(&m.Merges[row]) })
	}
	for row := range m.Merges {
		if s := &m.Merges[row]; !s.OnReleaseBranch {
			if same, wanted := byNumber[s.Number]; wanted {
				byNumber[s.Number] = append(same, model.Row(row))
			}
			if same, wanted := byWords[titles[row]]; wanted {
				byWords[titles[row]] = append(same, model.Row(row))
			}
		}
	}
	for _, row := range unlinked {
		linkOnly := func(rows []model.Row) {
			if rows = slices.DeleteFunc(slices.Clone(rows), func(s model.Row) bool { return !m.mayBeSource(s, row) }); len(rows) == 1 {
				m.link(row, rows[0])
			}
		}
		b := &m.Merges[row]
		for _, n := range numbersOf(b) {
			// A title of its own may cite a change that it only has to do with.
			linkOnly(slices.DeleteFunc(slices.Clone(byNumber[n]), func(s model.Row) bool {
				return n != b.Number && areApart(m.Index, row, s) && wordsOf(&m.Merges[s]) != wordsOf(b)
			}))
		}
		if !b.Has(model.CherryPickOf) && title.IsForBranch(b.Title) {
			// A branch may have the code in other files, but a title as short as "Update docs" needs one in common.
			const telling = 6
			short := len(strings.Fields(title.Core(b.Title))) < telling
			linkOnly(slices.DeleteFunc(slices.Clone(byWords[titles[row]]), func(s model.Row) bool { return short && areApart(m.Index, row, s) }))
		}
	}
}
