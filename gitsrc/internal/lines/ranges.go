package lines

import "mergelog/model"

// Range is the lines from Start up to End, counting from 0.
type Range struct{ Start, End int }

// RangeOf converts lines that count from 1.
func RangeOf(r model.LineRange) Range { return Range{r.Start - 1, r.Start - 1 + r.Count} }

// IsEmpty reports whether the range has no lines.
func (r Range) IsEmpty() bool { return r.End <= r.Start }

// Has reports whether a line is in the range.
func (r Range) Has(line int) bool { return r.Start <= line && line < r.End }

// Before returns what the range was before some edits, as `git log -L` follows it: an edit that
// reaches into it adds all the lines that it replaced. first is the first line that an edit touched, or -1.
func (r Range) Before(edits []Edit) (before Range, first int) {
	before, first = r, -1
	if r.IsEmpty() {
		return before, first
	}
	for _, e := range edits {
		if e.New >= r.End {
			break
		}
		shift, end := e.Deleted-e.Added, e.New+e.Added
		if end <= r.Start {
			before = Range{before.Start + shift, before.End + shift}
			continue
		}
		if first < 0 {
			first = max(e.New, r.Start)
		}
		if e.New <= r.Start {
			before.Start = e.Old
		}
		before.End += shift
		if end >= r.End {
			before.End = e.Old + e.Deleted
		}
	}
	return before, first
}

// Reversed returns the edits that undo some others.
func Reversed(edits []Edit) []Edit {
	reversed := make([]Edit, len(edits))
	for i, e := range edits {
		reversed[i] = Edit{Old: e.New, Deleted: e.Added, New: e.Old, Added: e.Deleted}
	}
	return reversed
}
