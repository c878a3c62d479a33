package model

// Visit is what had been seen of a repository when the browser was last closed in it.
type Visit struct {
	// Closed is a Unix time.
	Closed int64
	Tips   []VisitedTip
}

// VisitedTip is a commit of a branch that has been seen, with all that came before it.
type VisitedTip struct {
	Branch string
	Commit Hash
}

// Visit adds the snapshot's range to what had been seen. A new merge outside the range stays new.
func (h *Snapshot) Visit(closed int64) *Visit {
	g, unseen := h.Graph, h.afterUnseen()
	v := &Visit{Closed: closed}
	named, covered := map[string]bool{}, make([]bool, len(g.Commits))
	// add names a branch by its newest commit from id back that has been seen.
	add := func(branch string, id CommitID) {
		for id != NoCommit && unseen[id] {
			id = g.Commits[id].FirstParent()
		}
		// A local branch and its remote one share a name, and may have parted.
		if id == NoCommit || named[branch] && covered[id] {
			return
		}
		named[branch] = true
		v.Tips = append(v.Tips, VisitedTip{branch, g.Commits[id].Hash})
		for pending := []CommitID{id}; len(pending) > 0; pending = pending[1:] {
			if id := pending[0]; id != NoCommit && !covered[id] {
				covered[id] = true
				pending = append(pending, g.Commits[id].Parents...)
			}
		}
	}
	for row := range h.Merges {
		if m := &h.Merges[row]; !unseen[m.Commit] || !named[m.Into] {
			add(m.Into, m.Commit)
		}
	}
	// A branch without merges of its own has been seen only if all the refs of that name have.
	refs, unread := h.Refs.List(), map[string]bool{}
	for _, ref := range refs {
		unread[ref.Branch] = unread[ref.Branch] || g.Find(ref.Tip) == NoCommit
	}
	for _, ref := range refs {
		if ref.Branch != "" && !named[ref.Branch] && !unread[ref.Branch] {
			add(ref.Branch, g.Find(ref.Tip))
		}
	}
	if h.LastVisit != nil {
		// A branch that this snapshot did not read keeps its mark.
		for _, tip := range h.LastVisit.Tips {
			if _, exists := unread[tip.Branch]; !named[tip.Branch] && (exists || h.Partial) {
				v.Tips = append(v.Tips, tip)
			}
		}
	}
	return v
}

// afterUnseen marks the commits that are, or come after, a new row which the range does not show.
// At a first visit, those are the rows that are past the range on one of its own branches.
func (h *Snapshot) afterUnseen() []bool {
	isNew := h.IsNew()
	if h.LastVisit == nil {
		shown, past := map[string]bool{}, h.Graph.Ancestors(h.Graph.Find(h.Tip))
		for _, row := range h.Rows {
			shown[h.Merges[row].Into] = true
		}
		isNew = func(row Row) bool { return shown[h.Merges[row].Into] && !past[h.Merges[row].Commit] }
	}
	unseen := make([]bool, len(h.Graph.Commits))
	for row := range h.Merges {
		if isNew(Row(row)) && !h.Contains(Row(row)) {
			unseen[h.Merges[row].Commit] = true
		}
	}
	for id := range unseen {
		for _, parent := range h.Graph.Commits[id].Parents {
			unseen[id] = unseen[id] || parent != NoCommit && unseen[parent]
		}
	}
	return unseen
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
