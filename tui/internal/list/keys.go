package list

import (
	"slices"
	"strconv"

	"mergelog/model"
	"mergelog/tui/internal/screen"
)

var (
	groupBatches = screen.Fold.Group.Action("batches", "b", "Group by batch")
	wholeBatch   = screen.Fold.Group.Action("whole_batch", "B", "Show the whole batch, matching or not")
)

// Keys move, and open and close batches.
func (l *Model) Keys(env screen.Env) []screen.Key {
	batches, read := "", ""
	if env.Focused {
		read = "read"
		if l.Snapshot == nil || l.Snapshot.Partial || len(l.Snapshot.Batches) > 0 {
			batches = "batches"
		}
	}
	return append(screen.Moves(env.Height, "", l.Move), []screen.Key{
		{Action: screen.Back, Eager: true, Do: func() screen.Request {
			if env.Input == "" {
				return nil
			}
			return screen.SetQuery("")
		}},
		{Action: groupBatches, Hint: batches, Do: l.toggleGroups},
		{Action: screen.Fold, Do: l.onBatch(l.toggleFold)},
		{Action: wholeBatch, Do: l.onBatch(l.toggleWhole)},
		{Action: screen.Enter, Hint: read, Do: screen.Ask(screen.Read{})},
	}...)
}

func (l *Model) toggleGroups() screen.Request {
	l.grouped = !l.grouped
	if l.regroup(); l.grouped && l.Snapshot != nil && !l.Snapshot.Partial && len(l.Snapshot.Batches) == 0 {
		return screen.Say("This history records no batches")
	}
	return screen.Home{}
}

// onBatch returns a handler that changes the selected merge's batch.
func (l *Model) onBatch(change func(*model.Batch) screen.Request) func() screen.Request {
	return func() screen.Request {
		if len(l.items) == 0 || l.Snapshot.BatchOf(l.Selected()) == nil {
			return screen.Say("This merge is not in a batch")
		}
		request := change(l.Snapshot.BatchOf(l.Selected()))
		l.grouped = true
		l.regroup()
		return screen.All{screen.Home{}, request}
	}
}

func (l *Model) toggleFold(b *model.Batch) screen.Request {
	l.folded[l.batchKey(b)] = !l.grouped || !l.folded[l.batchKey(b)]
	return nil
}

func (l *Model) toggleWhole(b *model.Batch) screen.Request {
	key := l.batchKey(b)
	delete(l.folded, key)
	if l.whole[key] = !l.grouped || !l.whole[key]; l.whole[key] {
		return screen.Say("Showing the batch's " + strconv.Itoa(len(b.Members)) + " merges")
	}
	return screen.Say("Showing the batch's matches")
}

func (l *Model) regroup() {
	if len(l.items) == 0 {
		return
	}
	was := l.items[l.cursor]
	l.Keep()
	l.arrange(was, l.cursor-l.top+1)
	// What has opened above the cursor must not push the batch's heading out of view.
	b := l.Snapshot.BatchOf(was.row)
	if heading := slices.IndexFunc(l.items, func(it item) bool { return it.kind == batchItem && l.Snapshot.BatchOf(it.row) == b }); heading >= 0 {
		l.top = min(l.top, heading)
	}
}
