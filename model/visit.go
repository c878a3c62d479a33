package model

// Visit is what a repository held when the browser was last closed in it.
type Visit struct {
	// Closed is a Unix time.
	Closed int64
	Tips   []VisitedTip
}

// VisitedTip is the last merge of a branch, or the tip of one that has none of its own.
type VisitedTip struct {
	Branch string
	Commit Hash
}

// Visit records a snapshot as seen.
func (h *Snapshot) Visit(closed int64) *Visit {
	x := h.Index
	v, named := &Visit{Closed: closed}, map[string]bool{}
	// A local branch and its remote one share a name, and may have parted.
	below := make([]bool, len(x.Graph.Commits))
	for row := range x.Merges {
		m := &x.Merges[row]
		if !named[m.Into] || !below[m.Commit] {
			named[m.Into], v.Tips = true, append(v.Tips, VisitedTip{m.Into, m.Hash})
			for pending := []CommitID{m.Commit}; len(pending) > 0; pending = pending[1:] {
				if id := pending[0]; id != NoCommit && !below[id] {
					below[id], pending = true, append(pending, x.Graph.Commits[id].Parents...)
				}
			}
		}
	}
	refs := h.Refs.List()
	// A branch has been seen only if all the refs of that name have.
	unread := map[string]bool{}
	for _, ref := range refs {
		unread[ref.Branch] = unread[ref.Branch] || x.Graph.Find(ref.Tip) == NoCommit
	}
	for _, ref := range refs {
		if ref.Branch != "" && !named[ref.Branch] && !unread[ref.Branch] {
			v.Tips = append(v.Tips, VisitedTip{ref.Branch, ref.Tip})
		}
	}
	return v
}

// IsNew returns a test for the rows that have come since the last visit. It goes
// by commits, since a merge is often fetched long after its date, and by the clock
// only on a branch that the visit did not see or that has been rewritten.
func (h *Snapshot) IsNew() func(Row) bool {
	v := h.LastVisit
	if v == nil {
		return func(Row) bool { return false }
	}
	var tips []CommitID
	traced := map[string]bool{}
	for _, tip := range v.Tips {
		id := h.Graph.Find(tip.Commit)
		others, seen := traced[tip.Branch]
		tips, traced[tip.Branch] = append(tips, id), id != NoCommit && (others || !seen)
	}
	old := h.Graph.Ancestors(tips...)
	return func(row Row) bool {
		m := &h.Merges[row]
		return !old[m.Commit] && (traced[m.Into] || m.Time > v.Closed)
	}
}
