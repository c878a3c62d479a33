package model

import "cmp"

// Item is a row that knows its snapshot, so that one list can hold the rows of
// several. The zero Item is no row.
type Item struct {
	Snapshot *Snapshot
	Row      Row
}

// Item returns one of the snapshot's rows, or the zero Item for NoRow.
func (h *Snapshot) Item(row Row) Item {
	if row == NoRow {
		return Item{}
	}
	return Item{h, row}
}

// Items returns several of the snapshot's rows.
func (h *Snapshot) Items(rows []Row) []Item {
	items := make([]Item, len(rows))
	for i, row := range rows {
		items[i] = Item{h, row}
	}
	return items
}

// Find returns this snapshot's row for an item of an earlier one, or the zero Item if it has none.
func (h *Snapshot) Find(item Item) Item {
	switch {
	case item.IsZero() || item.Snapshot.Repo != h.Repo:
		return Item{}
	case item.Snapshot.Index == h.Index:
		return h.Item(item.Row)
	}
	return h.Item(h.RowOf(item.Merge().ID()))
}

// IsZero reports whether the item is no row.
func (i Item) IsZero() bool { return i.Snapshot == nil }

// Is reports whether two items are the same merge, in the same snapshot or not.
func (i Item) Is(other Item) bool {
	if i.IsZero() || other.IsZero() {
		return i == other
	}
	return i.Snapshot.Repo == other.Snapshot.Repo && i.Merge().ID() == other.Merge().ID()
}

// Merge returns the item's merge.
func (i Item) Merge() *Merge { return &i.Snapshot.Merges[i.Row] }

// Ref is what people call the merge. In a workspace it starts with the repository: "etcd#123" or "etcd@3f2a9c1d".
func (i Item) Ref() string {
	switch m := i.Merge(); {
	case !i.Snapshot.InWorkspace:
		return m.Ref()
	case m.Number == 0:
		return i.Snapshot.Repo + "@" + m.Ref()
	default:
		return i.Snapshot.Repo + m.Ref()
	}
}

// Labels returns the item's labels.
func (i Item) Labels() []Label { return i.Snapshot.LabelsOf(i.Row) }

// Batch returns the item's batch, or nil.
func (i Item) Batch() *Batch { return i.Snapshot.BatchOf(i.Row) }

// Paths returns the paths that the item changed, or nil if they are not known.
func (i Item) Paths() []PathID { return i.Snapshot.PathsOf(i.Row) }

// At returns another row of the same snapshot, such as the target of a link.
func (i Item) At(row Row) Item { return i.Snapshot.Item(row) }

// NewestFirst orders items: by row within one snapshot, and otherwise by time.
func NewestFirst(a, b Item) int {
	if a.Snapshot == b.Snapshot {
		return cmp.Compare(a.Row, b.Row)
	}
	return cmp.Or(cmp.Compare(b.Merge().Time, a.Merge().Time), cmp.Compare(a.Snapshot.Repo, b.Snapshot.Repo))
}
