package list

import (
	"mergelog/model/describe"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/emoji"
	"mergelog/tui/internal/theme"
)

// mergeLine draws a row: its repository, number and marks, the title, and then what else there is room for.
func (l *Model) mergeLine(t *theme.Theme, it entry, w widths, width int) string {
	m := it.item.Merge()
	kind, hasKind := l.label(kindColumn, it.item)
	plain, number := theme.Paint(""), t.Number
	if hasKind {
		number = t.Label(kind)
	}
	dim := it.kind == unmatchedEntry || m.ByBot
	if dim {
		plain, number = t.Subtle, t.Subtle
	}
	cell := func(c column) string {
		paint := t.Subtle
		if label, ok := l.label(c, it.item); ok && !dim {
			paint = t.Label(label)
		}
		return paint.On(cells.Fit(l.value(c, it.item), w.columns[c]))
	}
	left, right := "", ""
	if w.columns[repoColumn] > 0 {
		left = cell(repoColumn) + " "
	}
	left += number.On(cells.Fit(text.Line(m.Ref()), w.ref)) + w.slots.draw(t, it.item) + " "
	for _, c := range []column{kindColumn, groupColumn, areaColumn, authorColumn, dateColumn} {
		if w.columns[c] > 0 {
			right += " " + cell(c)
		}
	}
	title := emoji.Expand(text.Line(describe.ShortTitle(m)))
	return cells.Fit(left+t.Highlight(title, l.Query.InTitle(title), plain), width-cells.Width(right)) + right
}
