package diff

import (
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/tui/internal/code"
)

// The sides of a diff.
const oldSide, newSide = 0, 1

// file is one entry of the change.
type file struct {
	listed model.File
	// diffed is nil until the file has been compared. It keeps its counts when its hunks are let go.
	diffed *model.File
	folded bool

	nameOf     nameShape
	nameHeight int

	// rows are laid out side by side if split is set.
	rows  []row
	split bool
	texts map[int]*[2]*code.Text
}

type rowKind uint8

const (
	hunkHeader rowKind = iota
	noNewline
	// A row shows the line of one side, or of both.
	oldLine
	newLine
	bothLines
)

// row is one item of a file's diff.
type row struct {
	kind rowKind
	hunk int32
	// lines are positions in the hunk, or -1. The one that a row does not show is what its words are compared with.
	lines [2]int32
}

func (r row) shows(side int) bool {
	return r.lines[side] >= 0 && (r.kind == bothLines || r.kind == [...]rowKind{oldLine, newLine}[side])
}

func (f *file) ready() bool { return f.diffed != nil && f.diffed.Diff != nil }

func (f *file) hunk(r row) *model.Hunk { return &f.diffed.Diff.Hunks[r.hunk] }

func (f *file) line(r row, side int) model.DiffLine { return f.hunk(r).Lines[r.lines[side]] }

// items lays the file out if need be, and counts its name, its rows and the gap after them.
func (f *file) items(sideBySide bool) int {
	if f.folded {
		return 1
	}
	// A file that is all new, or all gone, has nothing for the other side.
	split := sideBySide && f.listed.Before.Mode != 0 && f.listed.After.Mode != 0
	if f.ready() && (f.rows == nil || split != f.split) {
		length := 0
		for _, hunk := range f.diffed.Diff.Hunks {
			length += 1 + len(hunk.Lines)
		}
		f.rows, f.split = make([]row, 0, length), split
		for i, hunk := range f.diffed.Diff.Hunks {
			f.addRows(int32(i), hunk.Lines)
		}
	}
	return len(f.rows) + 2
}

func (f *file) addRows(hunk int32, lines []model.DiffLine) {
	add := func(kind rowKind, before, after int) {
		r := row{kind, hunk, [2]int32{int32(before), int32(after)}}
		f.rows = append(f.rows, r)
		for side := range r.lines {
			if r.shows(side) && !strings.HasSuffix(f.line(r, side).Text, "\n") {
				f.rows = append(f.rows, row{noNewline, hunk, r.lines})
				break
			}
		}
	}
	add(hunkHeader, -1, -1)
	for i := 0; i < len(lines); {
		firstDeleted := i
		for i < len(lines) && lines[i].New == 0 {
			i++
		}
		firstAdded := i
		for i < len(lines) && lines[i].Old == 0 {
			i++
		}
		pairs := pairUp(lines, firstDeleted, firstAdded, i)
		if pairs == nil {
			pairs = [][2]int{{i, i}}
			i++
		}
		for _, p := range pairs {
			if f.split {
				add(bothLines, p[oldSide], p[newSide])
			} else if p[oldSide] >= 0 && p[oldSide] != p[newSide] {
				add(oldLine, p[oldSide], p[newSide])
			}
		}
		for _, p := range pairs {
			if !f.split && p[newSide] >= 0 {
				add(newLine, p[oldSide], p[newSide])
			}
		}
	}
}

// text returns one side of a row's hunk, and the row's line in it.
func (f *file) text(r row, side int) (*code.Text, int) {
	hunk := f.hunk(r)
	if f.texts[int(r.hunk)] == nil {
		isDOS := func(l model.DiffLine) bool { return strings.HasSuffix(l.Text, "\r\n") }
		mixed := slices.ContainsFunc(hunk.Lines, func(l model.DiffLine) bool { return !isDOS(l) && strings.HasSuffix(l.Text, "\n") })
		texts := &[2]*code.Text{{Path: f.listed.OldPath(), ShowCR: mixed}, {Path: f.listed.Path, ShowCR: mixed}}
		for _, line := range hunk.Lines {
			for side, number := range numbers(line) {
				if number > 0 {
					texts[side].Lines = append(texts[side].Lines, line.Text)
				}
			}
		}
		f.texts[int(r.hunk)] = texts
	}
	text := f.texts[int(r.hunk)][side]
	first := [...]int{hunk.Old.Start, hunk.New.Start}[side]
	return text, min(numbers(f.line(r, side))[side]-first, len(text.Lines)-1)
}

func numbers(l model.DiffLine) [2]int { return [...]int{l.Old, l.New} }

// placeAt returns the line on a row, or else the nearest below it, or else above.
func (f *file) placeAt(at int) goal {
	for _, direction := range []int{1, -1} {
		for i := min(at, len(f.rows)-1); 0 <= i && i < len(f.rows); i += direction {
			for _, side := range []int{newSide, oldSide} {
				if r := f.rows[i]; r.shows(side) {
					return goal{model.Place{Path: f.listed.Path, Line: numbers(f.line(r, side))[side]}, side == oldSide}
				}
			}
		}
	}
	return goal{Place: model.Place{Path: f.listed.Path}}
}

// rowNear returns the first row at or past a line, or else the last. It is -1 for no line.
func (f *file) rowNear(g goal) int {
	side, last := newSide, -1
	if g.old {
		side = oldSide
	}
	for i, r := range f.rows {
		if g.Line > 0 && r.shows(side) {
			last = i
			if numbers(f.line(r, side))[side] >= g.Line {
				break
			}
		}
	}
	return last
}
