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
	batches, read, back := "", "", ""
	if env.OnDetour && env.Input == "" {
		back = "back"
	}
	if env.Focused {
		read = "read"
		if l.mayHaveBatches() {
			batches = "batches"
		}
	}
	return append(screen.Moves(env.Height, "", l.Move), []screen.Key{
		{Action: screen.Back, Hint: back, Rank: screen.Exit, Eager: true, Do: func() screen.Request {
			if env.Input == "" {
				return screen.Return{}
			}
			return screen.SetQuery("")
		}},
		{Action: groupBatches, Hint: batches, Do: l.toggleGroups},
		{Action: screen.Fold, Do: l.onBatch(l.toggleFold)},
		{Action: wholeBatch, Do: l.onBatch(l.toggleWhole)},
		{Action: screen.Enter, Hint: read, Do: screen.Ask(screen.Read{})},
	}...)
}

func (l *Model) mayHaveBatches() bool {
	return l.History == nil || l.History.Partial || l.History.Any(func(h *model.Snapshot) bool { return len(h.Batches) > 0 })
}

func (l *Model) toggleGroups() screen.Request {
	l.grouped = !l.grouped
	l.regroup()
	if l.grouped && !l.mayHaveBatches() {
		return screen.Say("This history records no batches")
	}
	return screen.Home{}
}

// onBatch returns a handler that changes the selected merge's batch.
func (l *Model) onBatch(change func(model.Item) screen.Request) func() screen.Request {
	return func() screen.Request {
		if len(l.entries) == 0 || l.Selected().Batch() == nil {
			return screen.Say("This merge is not in a batch")
		}
		request := change(l.Selected())
		l.grouped = true
		l.regroup()
		return screen.All{screen.Home{}, request}
	}
}

func (l *Model) toggleFold(item model.Item) screen.Request {
	l.folded[batchKey(item)] = !l.grouped || !l.folded[batchKey(item)]
	return nil
}

func (l *Model) toggleWhole(item model.Item) screen.Request {
	key := batchKey(item)
	delete(l.folded, key)
	l.whole[key] = !l.grouped || !l.whole[key]
	if l.whole[key] {
		return screen.Say("Showing the batch's " + strconv.Itoa(len(item.Batch().Members)) + " merges")
	}
	return screen.Say("Showing the batch's matches")
}

func (l *Model) regroup() {
	if len(l.entries) == 0 {
		return
	}
	was := l.entries[l.cursor]
	l.Keep()
	l.arrange(was, l.cursor-l.top+1)
	// What has opened above the cursor must not push the batch's heading out of view.
	b := was.item.Batch()
	if heading := slices.IndexFunc(l.entries, func(it entry) bool { return it.kind == batchEntry && it.item.Batch() == b }); heading >= 0 {
		l.top = min(l.top, heading)
	}
}
