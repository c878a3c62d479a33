package model

import (
	"iter"
	"slices"
	"strings"
)

// Mainline is the line of first parents from a tip, as `git log --first-parent` walks it.
type Mainline struct {
	*Index
	Tip CommitID
	// CheckedOut is true where line numbers are those of the work tree's files, with any edits.
	CheckedOut bool
	// landing holds, for each commit that the tip reaches, the commit of the line that brought it in.
	landing []CommitID
	// sides holds the sides of each merge commit that have rows of their own.
	sides map[CommitID][]Strand
	// whole holds, for each commit, a row that is all of that commit and no more, or NoRow.
	whole []Row
}

// Strand is a line of first parents that a merge commit brought in.
type Strand struct{ Tip, Oldest CommitID }

// Mainline returns the line that ends at tip.
func (x *Index) Mainline(tip CommitID) *Mainline {
	commits := x.Graph.Commits
	l := &Mainline{
		Index: x, Tip: tip, sides: map[CommitID][]Strand{},
		landing: slices.Repeat([]CommitID{NoCommit}, len(commits)), whole: slices.Repeat([]Row{NoRow}, len(commits)),
	}
	isRow := make([]bool, len(commits))
	for row := range x.Merges {
		m := &x.Merges[row]
		isRow[m.Commit] = true
		if !m.Shared && m.Base == commits[m.Commit].FirstParent() {
			l.whole[m.Commit] = Row(row)
		}
	}
	l.claim(tip, NoCommit, isRow)
	return l
}

// claim gives a landing to the commits from tip back that have none, and to their sides. On the line itself
// the landing is NoCommit, and each commit is its own. It returns the oldest, and whether any is a row.
func (l *Mainline) claim(tip, landing CommitID, isRow []bool) (oldest CommitID, hasRows bool) {
	var line []CommitID
	for id := tip; id != NoCommit && l.landing[id] == NoCommit; id = l.Graph.Commits[id].FirstParent() {
		l.landing[id] = max(id, landing)
		line, oldest = append(line, id), id
	}
	for _, id := range slices.Backward(line) {
		hasRows = hasRows || isRow[id]
		parents := l.Graph.Commits[id].Parents
		for _, parent := range parents[min(1, len(parents)):] {
			if sideOldest, sideHasRows := l.claim(parent, l.landing[id], isRow); sideHasRows {
				l.sides[id], hasRows = append(l.sides[id], Strand{parent, sideOldest}), true
			}
		}
	}
	return oldest, hasRows
}

// TipLine returns the line that ends at the range's tip.
func (h *Snapshot) TipLine() *Mainline {
	l := h.Mainline(h.Graph.Find(h.Tip))
	l.CheckedOut = h.CheckedOut
	return l
}

// Landing returns the commit of the line that is a commit or brought it in, or NoCommit if none did.
func (l *Mainline) Landing(commit CommitID) CommitID { return l.landing[commit] }

// Strands returns the lines through which a commit brought in other rows.
func (l *Mainline) Strands(commit CommitID) []Strand { return l.sides[commit] }

// CommitsOf returns the commits whose changes, each from its first parent, make up a row's. A rebased one has several.
func (l *Mainline) CommitsOf(row Row) []CommitID {
	m := &l.Merges[row]
	commits := []CommitID{m.Commit}
	for id := l.Graph.Commits[m.Commit].FirstParent(); id > m.Base && m.Brought(id); id = l.Graph.Commits[id].FirstParent() {
		commits = append(commits, id)
	}
	return commits
}

// Start returns the oldest commit of some rows, and whether the line goes on before them, as it does before a range.
func (l *Mainline) Start(rows []Row) (oldest CommitID, isRange bool) {
	oldest, oldestOnLine := l.Tip+1, NoCommit
	for _, row := range rows {
		for _, id := range l.CommitsOf(row) {
			oldest = min(oldest, id)
			if l.landing[id] == id && (oldestOnLine == NoCommit || id < oldestOnLine) {
				oldestOnLine = id
			}
		}
	}
	if oldestOnLine == NoCommit {
		return oldest, l.Tip != NoCommit
	}
	return oldest, l.Graph.Commits[oldestOnLine].FirstParent() != NoCommit
}

// PathSet marks some of the index's paths.
type PathSet []bool

// PathsWhere returns the paths that pass a test.
func (x *Index) PathsWhere(test func(path string) bool) PathSet {
	set := make(PathSet, len(x.Paths))
	for id, path := range x.Paths {
		set[id] = test(path)
	}
	return set
}

// IsWithin reports whether a file is at a path, or under it.
func IsWithin(file, path string) bool {
	rest, ok := strings.CutPrefix(file, path)
	return ok && (rest == "" || rest[0] == '/')
}

// MayTouch reports whether a commit may have changed any of some paths. Only one whose paths are not indexed may not have.
func (l *Mainline) MayTouch(commit CommitID, set PathSet) bool {
	var paths []PathID
	if row := l.whole[commit]; row != NoRow {
		paths = l.PathsOf(row)
	}
	return paths == nil || slices.ContainsFunc(paths, func(id PathID) bool { return set[id] })
}

// Touching yields the commits that may have changed some paths, along first parents from one back to the oldest.
func (l *Mainline) Touching(from, oldest CommitID, set PathSet) iter.Seq[CommitID] {
	return func(yield func(CommitID) bool) {
		for id := from; id != NoCommit && id >= oldest; id = l.Graph.Commits[id].FirstParent() {
			if l.MayTouch(id, set) && !yield(id) {
				return
			}
		}
	}
}

// Answers reports whether a row answers for its commit's change to any of the files
// or folders. Where pull requests share a commit, each does for its own files.
func (l *Mainline) Answers(row Row, places ...Place) bool {
	changed := func(row Row) bool {
		return slices.ContainsFunc(l.PathsOf(row), func(id PathID) bool {
			return slices.ContainsFunc(places, func(p Place) bool { return IsWithin(l.Paths[id], p.Path) })
		})
	}
	m := &l.Merges[row]
	return len(places) > 0 && (!m.Shared || changed(row) || !slices.ContainsFunc(l.Bringing(m.Commit), changed))
}

// RowFor returns the row that answers for a commit's change to a file, or NoRow.
func (l *Mainline) RowFor(commit CommitID, file string) Row {
	if l.whole[commit] != NoRow {
		return l.whole[commit]
	}
	for _, row := range l.Bringing(commit) {
		if l.Answers(row, Place{Path: file}) {
			return row
		}
	}
	return NoRow
}

// IsEdge reports whether a shallow clone lacks the commit's parent.
func (c *Commit) IsEdge() bool { return len(c.Parents) > 0 && c.Parents[0] == NoCommit }
