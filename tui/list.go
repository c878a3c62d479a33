package tui

import (
	"slices"
	"strconv"

	"mergelog/model"
)

// list is the results as lines to move through.
type list struct {
	results
	items []item
	// cursor and top are positions in items. The cursor is never on a tag.
	cursor, top int
	// settled is true once the user has chosen a merge. Until then the cursor
	// keeps to the best match, which may come with any snapshot.
	settled bool

	grouped bool
	// folded and whole are keyed by the hash of a batch's oldest member.
	folded, whole map[model.Hash]bool
	snippets      map[model.Row]string
}

type itemKind uint8

const (
	mergeItem itemKind = iota
	// memberItem is a merge under a batchItem, and bystanderItem one that does not match.
	memberItem
	bystanderItem
	batchItem
	tagItem
)

type item struct {
	kind itemKind
	// row is, for a batch, its first match.
	row model.Row
	// count is a batch's matches, or how many tags a line stands for.
	count int32
	// tag is a position in results.tags.
	tag int32
}

func newList() list {
	return list{folded: map[model.Hash]bool{}, whole: map[model.Hash]bool{}}
}

func (l *list) selected() model.Row {
	if len(l.items) == 0 {
		return model.NoRow
	}
	return l.items[l.cursor].row
}

func (l *list) show(r results, rule cursorRule, height int) {
	was := item{row: model.NoRow}
	if len(l.items) > 0 {
		was = l.items[l.cursor]
		was.row = r.history.RowOf(l.history.Merges[was.row].ID())
	}
	l.settled = l.settled && rule == stayPut
	if rule == toBest || r.Ranked && !l.settled {
		was.row = model.NoRow
	}
	if rule == toBest {
		// What was opened up for one query would muddy the answer to the next.
		clear(l.whole)
	}
	l.results, l.snippets = r, map[model.Row]string{}
	l.arrange(was, min(l.cursor-l.top, height))
}

func (l *list) batchKey(b *model.Batch) model.Hash {
	return l.history.Merges[b.Members[len(b.Members)-1]].Hash
}

// arrange lays out the items, and puts the cursor back on an item, that far from the top.
func (l *list) arrange(was item, offset int) {
	matches := map[*model.Batch][]model.Row{}
	for _, row := range l.Rows {
		if b := l.history.BatchOf(row); l.grouped && b != nil {
			matches[b] = append(matches[b], row)
		}
	}
	l.items = make([]item, 0, len(l.Rows)+len(matches))
	// Among a few scattered results, tags would outnumber the merges.
	tags, tag := l.tags, 0
	if l.Ranked || len(l.Rows) < l.Merges && len(l.Rows) < 2*len(tags) {
		tags = nil
	}
	for _, row := range l.Rows {
		first := tag
		for tag < len(tags) && tags[tag].row <= row {
			tag++
		}
		if tag > first {
			l.items = append(l.items, item{kind: tagItem, row: row, count: int32(tag - first), tag: int32(tag - 1)})
		}
		if b := l.history.BatchOf(row); matches[b] == nil {
			l.items = append(l.items, item{kind: mergeItem, row: row})
		} else if matches[b][0] == row {
			l.addBatch(b, matches[b])
		}
	}

	l.cursor = slices.IndexFunc(l.items, func(it item) bool {
		return it.row == was.row && it.kind != tagItem && (it.kind == batchItem) == (was.kind == batchItem && l.grouped)
	})
	if l.cursor < 0 && was.row != model.NoRow {
		// The merge is folded away, so its batch stands for it.
		l.cursor = slices.IndexFunc(l.items, func(it item) bool {
			return it.kind == batchItem && l.history.BatchOf(it.row) == l.history.BatchOf(was.row)
		})
	}
	l.top = max(0, l.cursor-offset)
	l.place(max(0, l.cursor), 1)
}

func (l *list) addBatch(b *model.Batch, matches []model.Row) {
	l.items = append(l.items, item{kind: batchItem, row: matches[0], count: int32(len(matches))})
	for _, row := range b.Members {
		switch {
		case l.folded[l.batchKey(b)]:
		case slices.Contains(matches, row):
			l.items = append(l.items, item{kind: memberItem, row: row})
		case l.whole[l.batchKey(b)]:
			l.items = append(l.items, item{kind: bystanderItem, row: row})
		}
	}
}

// place puts the cursor on an item, or past it in that direction if it is a tag.
func (l *list) place(at, direction int) {
	l.cursor = clamp(at, 0, len(l.items)-1)
	if len(l.items) > 0 && l.items[l.cursor].kind == tagItem {
		if l.cursor == 0 {
			direction = 1
		}
		l.cursor += direction
	}
}

func (l *list) move(lines int) {
	l.settled = true
	l.place(l.cursor+lines, clamp(lines, -1, 1))
}

func (l *list) click(y int) {
	for i := l.top; i < len(l.items); i++ {
		if y -= l.height(i); y < 0 {
			l.settled = true
			l.place(i, 1)
			return
		}
	}
}

// batchAction returns a message if there was nothing to do.
func (l *list) batchAction(act action) string {
	was := item{row: model.NoRow}
	var b *model.Batch
	if len(l.items) > 0 {
		was = l.items[l.cursor]
		b = l.history.BatchOf(was.row)
	}
	message := ""
	switch {
	case act == groupBatches:
		if l.grouped = !l.grouped; l.grouped && l.history != nil && !l.history.Partial && len(l.history.Batches) == 0 {
			message = "This history records no batches"
		}
	case b == nil:
		return "This merge is not in a batch"
	case act == foldBatch:
		l.grouped, l.folded[l.batchKey(b)] = true, !l.grouped || !l.folded[l.batchKey(b)]
	default:
		l.grouped, l.whole[l.batchKey(b)] = true, !l.grouped || !l.whole[l.batchKey(b)]
		delete(l.folded, l.batchKey(b))
		message = "Showing the batch's " + map[bool]string{true: strconv.Itoa(len(b.Members)) + " merges", false: "matches"}[l.whole[l.batchKey(b)]]
	}
	l.settled = l.settled || len(l.items) > 0
	l.arrange(was, l.cursor-l.top+1)
	// What has opened above the cursor must not push the batch's heading out of view.
	if heading := slices.IndexFunc(l.items, func(it item) bool { return it.kind == batchItem && l.history.BatchOf(it.row) == b }); heading >= 0 {
		l.top = min(l.top, heading)
	}
	return message
}

// snippet is worked out only for the rows that come into view.
func (l *list) snippet(it item) string {
	if it.kind != mergeItem && it.kind != memberItem || !l.query.HasWords() {
		return ""
	}
	snippet, known := l.snippets[it.row]
	if !known {
		snippet = l.query.Snippet(l.history.Index, &l.history.Merges[it.row])
		l.snippets[it.row] = snippet
	}
	return snippet
}

func (l *list) height(i int) int {
	if l.snippet(l.items[i]) != "" {
		return 2
	}
	return 1
}

// scroll keeps the cursor and its neighbours in view, and the pane full.
func (l *list) scroll(height int) {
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
