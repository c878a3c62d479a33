package model

import (
	"iter"
	"slices"
)

// Mainline is the line of first parents from a tip, as `git log --first-parent` walks it.
type Mainline struct {
	*Index
	Tip CommitID
	on  []bool
	// whole holds, for each commit, a row that is all of that commit and no more, or NoRow.
	whole []Row
}

// Mainline returns the line that ends at tip.
func (x *Index) Mainline(tip CommitID) *Mainline {
	commits := x.Graph.Commits
	l := &Mainline{x, tip, make([]bool, len(commits)), slices.Repeat([]Row{NoRow}, len(commits))}
	for id := tip; id != NoCommit; id = commits[id].FirstParent() {
		l.on[id] = true
	}
	for row := range x.Merges {
		if m := &x.Merges[row]; !m.Shared && m.Base == commits[m.Commit].FirstParent() {
			l.whole[m.Commit] = Row(row)
		}
	}
	return l
}

// TipLine returns the line that ends at the range's tip.
func (h *Snapshot) TipLine() *Mainline { return h.Mainline(h.Graph.Find(h.Tip)) }

// CommitsOf returns a row's commits on the line: several if it was rebased, and none if another merge carried it in.
func (l *Mainline) CommitsOf(row Row) []CommitID {
	m := &l.Merges[row]
	if !l.on[m.Commit] {
		return nil
	}
	commits := []CommitID{m.Commit}
	for _, id := range m.Commits {
		if l.on[id] && id != m.Commit {
			commits = append(commits, id)
		}
	}
	return commits
}

// Touching yields the commits, from one back to the root, that may have changed a file.
// Only those whose paths are not indexed may not have.
func (l *Mainline) Touching(from CommitID, path string) iter.Seq[CommitID] {
	return func(yield func(CommitID) bool) {
		file := slices.Index(l.Paths, path)
		for id := from; id != NoCommit; id = l.Graph.Commits[id].FirstParent() {
			var paths []PathID
			if row := l.whole[id]; row != NoRow {
				paths = l.PathsOf(row)
			}
			if (paths == nil || file >= 0 && slices.Contains(paths, PathID(file))) && !yield(id) {
				return
			}
		}
	}
}

// Answers reports whether a row answers for its commit's change to any of the
// files. Where pull requests share a commit, each does for its own files.
func (l *Mainline) Answers(row Row, files []string) bool {
	changed := func(row Row) bool {
		return slices.ContainsFunc(l.PathsOf(row), func(id PathID) bool { return slices.Contains(files, l.Paths[id]) })
	}
	m := &l.Merges[row]
	return len(files) > 0 && (!m.Shared || changed(row) || !slices.ContainsFunc(l.Bringing(m.Commit), changed))
}

// RowFor returns the row that answers for a commit's change to a file, or NoRow.
func (l *Mainline) RowFor(commit CommitID, file string) Row {
	if l.whole[commit] != NoRow {
		return l.whole[commit]
	}
	for _, row := range l.Bringing(commit) {
		if l.Answers(row, []string{file}) {
			return row
		}
	}
	return NoRow
}

// IsEdge reports whether a shallow clone lacks the commit's parent.
func (c *Commit) IsEdge() bool { return len(c.Parents) > 0 && c.Parents[0] == NoCommit }
