// Package scroll moves a cursor through items that wrap. It asks for the heights
// of those near the view only, so a document's length costs nothing.
package scroll

import (
	"cmp"
	"iter"
)

// Doc is a sequence of items, each at least one row high.
type Doc interface {
	Len() int
	Height(item int) int
}

// Spot is one row of an item.
type Spot struct{ Item, Row int }

func compare(a, b Spot) int { return cmp.Or(a.Item-b.Item, a.Row-b.Row) }

// Window is a view of a Doc.
type Window struct {
	Cursor Spot
	// Top is the row wanted at the top. The view starts there if that keeps it full, and the cursor in it.
	Top Spot
}

// far is more rows than anyone moves by, except to reach an end.
const far = 1 << 20

func step(d Doc, s Spot, rows int) Spot {
	last := d.Len() - 1
	switch {
	case last < 0 || rows <= -far:
		return Spot{}
	case rows >= far || s.Item > last:
		s, rows = Spot{last, far}, min(rows, 0)
	}
	for s.Row = min(s.Row, d.Height(s.Item)-1) + rows; s.Row < 0 && s.Item > 0; s.Row += d.Height(s.Item) {
		s.Item--
	}
	for s.Item < last && s.Row >= d.Height(s.Item) {
		s = Spot{s.Item + 1, s.Row - d.Height(s.Item)}
	}
	return Spot{s.Item, max(0, min(s.Row, d.Height(s.Item)-1))}
}

// First returns the first row in view.
func (w *Window) First(d Doc, height int) Spot {
	w.Cursor = step(d, w.Cursor, 0)
	top := step(d, w.Top, 0)
	for _, limit := range []Spot{w.Cursor, step(d, step(d, top, far), 1-height)} {
		if compare(top, limit) > 0 {
			top = limit
		}
	}
	if least := step(d, w.Cursor, 1-height); compare(top, least) < 0 {
		return least
	}
	return top
}

// Move moves the cursor. A single step keeps some rows in view beyond it, and a longer one takes the view along.
func (w *Window) Move(d Doc, height, rows int) {
	w.Top = w.First(d, height)
	w.Cursor = step(d, w.Cursor, rows)
	if rows*rows > 1 {
		w.Top = step(d, w.Top, rows)
		return
	}
	ahead := Window{step(d, w.Cursor, rows*min(3, height/4)), w.Top}
	w.Top = ahead.First(d, height)
}

// Jump puts the cursor on an item, with some rows above it in view.
func (w *Window) Jump(d Doc, item, above int) {
	w.Cursor = step(d, Spot{Item: item}, 0)
	w.Top = step(d, w.Cursor, -above)
}

// Click puts the cursor on a row of the view.
func (w *Window) Click(d Doc, height, y int) {
	w.Top = w.First(d, height)
	w.Cursor = step(d, w.Top, max(0, y))
}

// Rows yields the rows in view, and up to margin more on either side.
func (w *Window) Rows(d Doc, height, margin int) iter.Seq[Spot] {
	return func(yield func(Spot) bool) {
		if d.Len() == 0 || height < 1 {
			return
		}
		first := w.First(d, height)
		last := step(d, first, height-1+margin)
		for s := step(d, first, -margin); yield(s) && s != last; {
			s = step(d, s, 1)
		}
	}
}
