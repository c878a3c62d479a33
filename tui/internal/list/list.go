// Package list is the screen at the bottom of the stack: the results, as lines to move through.
package list

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/tui/internal/screen"
)

// Kind registers the list.
var Kind = screen.Kind{Blank: New()}

// Model is the list.
type Model struct {
	*screen.Results
	items []item
	// cursor and top are positions in items. The cursor is never on a tag.
	cursor, top int
	// chosen is true once the user has chosen a merge. Until then the cursor
	// keeps to the best match, which may come with any snapshot.
	chosen bool

	grouped bool
	// folded and whole are keyed by the hash of a batch's oldest member.
	folded, whole map[model.Hash]bool
	snippets      map[model.Row]string
}

type itemKind uint8

const (
	mergeItem itemKind = iota
	// memberItem is a merge under a batchItem, and unmatchedItem one that does not match.
	memberItem
	unmatchedItem
	// linkedItem is a merge that is no result, and is listed while a link has it selected.
	linkedItem
	batchItem
	tagItem
)

type item struct {
	kind itemKind
	// row is, for a batch, its first match.
	row model.Row
	// count is a batch's matches, or how many tags a line stands for.
	count int32
	// tag is a position in Results.Tags.
	tag int32
	// visit marks the line under the new merges, which it may share with tags or have to itself.
	visit bool
}

// New returns an empty list.
func New() *Model {
	return &Model{Results: &screen.Results{}, folded: map[model.Hash]bool{}, whole: map[model.Hash]bool{}}
}

// Pane is the left one.
func (*Model) Pane() screen.Pane { return screen.Left }

// Sync takes new results, and keeps the cursor in view.
func (l *Model) Sync(env screen.Env) screen.Request {
	if env.Results != l.Results {
		l.show(env.Results, env.Height)
	}
	l.scroll(env.Height)
	return nil
}

// Update takes the mouse.
func (l *Model) Update(_ screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case screen.Wheel:
		l.Move(int(msg))
	case screen.Click:
		l.click(msg.Y)
		return screen.Home{}
	}
	return nil
}

// Keep makes the cursor stay with its merge, whatever better match arrives.
func (l *Model) Keep() { l.chosen = len(l.items) > 0 }

// Select puts the cursor on the merge with that ID, if the snapshot has it.
func (l *Model) Select(id string) {
	row := l.Snapshot.RowOf(id)
	if row == model.NoRow {
		return
	}
	if b := l.Snapshot.BatchOf(row); b != nil {
		delete(l.folded, l.batchKey(b))
	}
	l.arrange(item{kind: linkedItem, row: row}, l.cursor-l.top)
	l.Keep()
}

// Selected is the row under the cursor, or NoRow.
func (l *Model) Selected() model.Row {
	if len(l.items) == 0 {
		return model.NoRow
	}
	return l.items[l.cursor].row
}

func (l *Model) show(r *screen.Results, height int) {
	was := item{row: model.NoRow}
	if len(l.items) > 0 {
		was = l.items[l.cursor]
		was.row = r.Snapshot.RowOf(l.Snapshot.Merges[was.row].ID())
	}
	l.chosen = l.chosen && !r.Fresh
	if r.Fresh || r.Ranked && !l.chosen {
		was.row = model.NoRow
	}
	if r.Fresh {
		// What was opened up for one query would muddy the answer to the next.
		clear(l.whole)
	}
	l.Results, l.snippets = r, map[model.Row]string{}
	l.arrange(was, min(l.cursor-l.top, height))
}

func (l *Model) batchKey(b *model.Batch) model.Hash {
	return l.Snapshot.Merges[b.Members[len(b.Members)-1]].Hash
}

// arrange lays out the items, and puts the cursor back on an item, that far from the top.
func (l *Model) arrange(was item, offset int) {
	matches := map[*model.Batch][]model.Row{}
	for _, row := range l.Rows {
		if b := l.Snapshot.BatchOf(row); l.grouped && b != nil {
			matches[b] = append(matches[b], row)
		}
	}
	l.items = make([]item, 0, len(l.Rows)+len(matches))
	// Among a few scattered results, tags would outnumber the merges.
	tags, tag := l.Tags, 0
	if l.Ranked || len(l.Rows) < l.Merges && len(l.Rows) < 2*len(tags) {
		tags = nil
	}
	lastVisit := l.firstOld()
	for _, row := range l.Rows {
		first := tag
		for tag < len(tags) && tags[tag].Row <= row {
			tag++
		}
		if tag > first || row == lastVisit {
			l.items = append(l.items, item{kind: tagItem, row: row, count: int32(tag - first), tag: int32(tag - 1), visit: row == lastVisit})
		}
		if b := l.Snapshot.BatchOf(row); matches[b] == nil {
			l.items = append(l.items, item{kind: mergeItem, row: row})
		} else if matches[b][0] == row {
			l.addBatch(b, matches[b])
		}
	}

	l.cursor = slices.IndexFunc(l.items, func(it item) bool {
		return it.row == was.row && it.kind != tagItem && (it.kind == batchItem) == (was.kind == batchItem && l.grouped)
	})
	if l.cursor < 0 && was.row != model.NoRow && was.kind == linkedItem {
		l.cursor = l.placeFor(was.row)
		l.items = slices.Insert(l.items, l.cursor, was)
	} else if l.cursor < 0 && was.row != model.NoRow {
		// The merge is folded away, so its batch stands for it.
		l.cursor = slices.IndexFunc(l.items, func(it item) bool {
			return it.kind == batchItem && l.Snapshot.BatchOf(it.row) == l.Snapshot.BatchOf(was.row)
		})
	}
	l.top = max(0, l.cursor-offset)
	l.place(max(0, l.cursor), 1)
}

// firstOld is the result under the new ones at the top, or NoRow if there is no such edge.
func (l *Model) firstOld() model.Row {
	if l.Ranked || l.IsNew == nil {
		return model.NoRow
	}
	// A member of a batch may have no line of its own, and a line for tags needs one under it.
	i := slices.IndexFunc(l.Rows, func(row model.Row) bool { return !l.IsNew(row) })
	if i <= 0 || l.Snapshot.BatchOf(l.Rows[i]) != nil && l.grouped && slices.ContainsFunc(l.Snapshot.BatchOf(l.Rows[i]).Members, l.IsNew) {
		return model.NoRow
	}
	return l.Rows[i]
}

// placeFor is where a merge that is no result goes: in order of time, or above ranked results.
func (l *Model) placeFor(row model.Row) int {
	for i, it := range l.items {
		if it.kind == tagItem && it.count > 0 {
			it.row = l.Tags[it.tag].Row
		}
		if l.Ranked || it.row > row && it.kind != memberItem && it.kind != unmatchedItem {
			return i
		}
	}
	return len(l.items)
}

func (l *Model) addBatch(b *model.Batch, matches []model.Row) {
	l.items = append(l.items, item{kind: batchItem, row: matches[0], count: int32(len(matches))})
	for _, row := range b.Members {
		switch {
		case l.folded[l.batchKey(b)]:
		case slices.Contains(matches, row):
			l.items = append(l.items, item{kind: memberItem, row: row})
		case l.whole[l.batchKey(b)]:
			l.items = append(l.items, item{kind: unmatchedItem, row: row})
		}
	}
}

// place puts the cursor on an item, or past it in that direction if it is a tag.
func (l *Model) place(at, direction int) {
	l.cursor = screen.Clamp(at, 0, len(l.items)-1)
	if len(l.items) > 0 && l.items[l.cursor].kind == tagItem {
		if l.cursor == 0 {
			direction = 1
		}
		l.cursor += direction
	}
}

// Move moves the cursor by some lines.
func (l *Model) Move(lines int) { l.moveTo(l.cursor+lines, screen.Clamp(lines, -1, 1)) }

func (l *Model) moveTo(at, direction int) {
	from := l.cursor
	l.Keep()
	if l.place(at, direction); l.cursor != from && l.items[from].kind == linkedItem {
		l.arrange(l.items[l.cursor], l.cursor-l.top)
	}
}

func (l *Model) click(y int) {
	for i := l.top; i < len(l.items); i++ {
		if y -= l.height(i); y < 0 {
			l.moveTo(i, 1)
			return
		}
	}
}

// snippet is worked out only for the rows that come into view.
func (l *Model) snippet(it item) string {
	if it.kind != mergeItem && it.kind != memberItem || !l.Query.HasWords() {
		return ""
	}
	snippet, known := l.snippets[it.row]
	if !known {
		snippet = l.Query.Snippet(l.Snapshot.Index, &l.Snapshot.Merges[it.row])
		l.snippets[it.row] = snippet
	}
	return snippet
}

func (l *Model) height(i int) int {
	if l.snippet(l.items[i]) != "" {
		return 2
	}
	return 1
}

// scroll keeps the cursor and its neighbours in view, and the pane full.
func (l *Model) scroll(height int) {
	if len(l.items) == 0 {
		l.top = 0
		return
	}
	// topFor is the highest item that can be at the top with last still in view.
	topFor := func(last int) int {
		top, used := last, l.height(last)
		for ; top > 0 && used+l.height(top-1) <= height; top-- {
			used += l.height(top - 1)
		}
		return top
	}
	margin, end := min(2, height/6), len(l.items)-1
	l.top = min(l.cursor, max(min(l.top, l.cursor-margin), topFor(min(l.cursor+margin, end)), 0))
	if l.top+height > end {
		l.top = min(l.top, topFor(end))
	}
}
