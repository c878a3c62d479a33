package lines

import (
	"math"
	"slices"
)

// box is the part of the edit graph still to solve: a's lines run along x, and b's along y.
type box struct{ left, top, right, bottom int }

// myers is the linear-space search of "An O(ND) Difference Algorithm and Its Variations".
type myers struct {
	a, b *side
	// forward and backward hold the furthest x on each diagonal x-y, shifted by origin.
	forward, backward []int32
	origin            int
	// Past patience edits, a search settles for its best point so far. The diff
	// stays right, but may be longer than it need be.
	patience int
}

// pair marks the lines that have no partner.
func pair(a, b *side) {
	if slices.Equal(a.classes, b.classes) {
		return
	}
	diagonals := len(a.classes) + len(b.classes) + 3
	m := myers{a, b, make([]int32, diagonals), make([]int32, diagonals), len(b.classes) + 1, max(256, roughRoot(diagonals))}
	m.solve(box{0, 0, len(a.classes), len(b.classes)})
}

func (m *myers) solve(r box) {
	a, b := m.a.classes, m.b.classes
	for r.left < r.right && r.top < r.bottom && a[r.left] == b[r.top] {
		r.left, r.top = r.left+1, r.top+1
	}
	for r.left < r.right && r.top < r.bottom && a[r.right-1] == b[r.bottom-1] {
		r.right, r.bottom = r.right-1, r.bottom-1
	}
	if r.left < r.right && r.top < r.bottom {
		x, y := m.middle(r)
		m.solve(box{r.left, r.top, x, y})
		m.solve(box{x, y, r.right, r.bottom})
		return
	}
	for _, line := range m.a.at[r.left:r.right] {
		m.a.changed[line] = true
	}
	for _, line := range m.b.at[r.top:r.bottom] {
		m.b.changed[line] = true
	}
}

// front is the diagonals, shifted, that a search from one corner has reached: every second one from low to high.
type front struct {
	x         []int32
	low, high int
}

func (f *front) has(k int) bool { return f.low <= k && k <= f.high && (k-f.low)%2 == 0 }

// widen moves on by one edit, and fences the new ends with a value that never wins.
func (f *front) widen(lowest, highest int, fence int32) {
	f.low--
	if f.low < lowest {
		f.low += 2
	} else {
		f.x[f.low-1] = fence
	}
	f.high++
	if f.high > highest {
		f.high -= 2
	} else {
		f.x[f.high+1] = fence
	}
}

// middle returns the point where searches from both corners meet.
func (m *myers) middle(r box) (x, y int) {
	a, b := m.a.classes, m.b.classes
	lowest, highest := m.origin+r.left-r.bottom, m.origin+r.right-r.top
	start, end := m.origin+r.left-r.top, m.origin+r.right-r.bottom
	down, up := front{m.forward, start, start}, front{m.backward, end, end}
	down.x[start], up.x[end] = int32(r.left), int32(r.right)
	for range m.patience {
		down.widen(lowest, highest, -1)
		for k := down.high; k >= down.low; k -= 2 {
			x = int(max(down.x[k-1]+1, down.x[k+1]))
			for y = x - k + m.origin; x < r.right && y < r.bottom && a[x] == b[y]; {
				x, y = x+1, y+1
			}
			down.x[k] = int32(x)
			if up.has(k) && int(up.x[k]) <= x {
				return x, y
			}
		}
		up.widen(lowest, highest, math.MaxInt32)
		for k := up.high; k >= up.low; k -= 2 {
			x = int(min(up.x[k-1], up.x[k+1]-1))
			for y = x - k + m.origin; x > r.left && y > r.top && a[x-1] == b[y-1]; {
				x, y = x-1, y-1
			}
			up.x[k] = int32(x)
			if down.has(k) && x <= int(down.x[k]) {
				return x, y
			}
		}
	}
	best := -1
	for k := down.high; k >= down.low; k -= 2 {
		px := min(int(down.x[k]), r.right, r.bottom+k-m.origin)
		if py := px - k + m.origin; px-r.left+py-r.top > best {
			x, y, best = px, py, px-r.left+py-r.top
		}
	}
	for k := up.high; k >= up.low; k -= 2 {
		px := max(int(up.x[k]), r.left, r.top+k-m.origin)
		if py := px - k + m.origin; r.right-px+r.bottom-py > best {
			x, y, best = px, py, r.right-px+r.bottom-py
		}
	}
	return x, y
}
