package diff

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/tui/internal/code"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/scroll"
)

// seek is a search for the next file with a match.
type seek struct {
	// files are in the order in which to look.
	files     []*file
	find      code.Matcher
	direction int
	// unasked is true for the search that opens a diff. It takes only changed lines, and says nothing.
	unasked bool
}

// sought is a seek's answer: one file, or none.
type sought diffed

func (s *seek) matches(line model.DiffLine) bool {
	return (!s.unasked || !line.IsContext()) && s.find(code.Shown(line.Text)) != nil
}

// newSeek goes round the files after one, and ends with it.
func (d *Model) newSeek(env screen.Env, after, direction int, unasked bool) *seek {
	s := &seek{find: d.Matcher(env.Query), direction: direction, unasked: unasked}
	for n := range d.files {
		s.files = append(s.files, d.files[(after+(n+1)*direction+len(d.files))%len(d.files)])
	}
	return s
}

// job keeps nothing of the files without a match, so a search of a huge change takes little memory.
func (s *seek) job(compare comparer) screen.Start {
	return func(ctx context.Context, send func(tea.Msg)) {
		for files := range slices.Chunk(s.files, 32) {
			batch := compare(ctx, files)
			if batch.err != nil {
				send(sought{err: batch.err})
				return
			}
			for i, f := range batch.Files {
				if f.Diff != nil && slices.ContainsFunc(f.Diff.Hunks, func(h model.Hunk) bool { return slices.ContainsFunc(h.Lines, s.matches) }) {
					send(sought{files: files[i : i+1], Change: model.Change{Files: batch.Files[i : i+1]}})
					return
				}
			}
			send(nil)
		}
		send(sought{})
	}
}

func (d *Model) nextMatch(env screen.Env, direction int) screen.Request {
	if d.files == nil {
		return nil
	}
	i, offset := d.locate(d.view.Cursor.Item)
	from := i
	if !d.files[i].ready() || d.files[i].folded {
		from -= direction
	}
	s := d.newSeek(env, from, direction, false)
	d.seeking = nil
	if from != i || !d.showMatch(s, i, offset-1+direction) {
		d.seeking = s
	}
	return nil
}

// showMatch puts the cursor on a file's first match from a row on, if there is one.
func (d *Model) showMatch(s *seek, i, from int) bool {
	f := d.files[i]
	for at := min(from, len(f.rows)-max(0, -s.direction)); 0 <= at && at < len(f.rows); at += s.direction {
		for side, r := 0, f.rows[at]; side < len(r.lines); side++ {
			if r.shows(side) && s.matches(f.line(r, side)) {
				text, line := f.text(r, side)
				d.view.Jump(d, d.starts[i]+1+at, min(1+at, d.height/3))
				d.view.Cursor.Row = text.RowOf(line, d.columns(f).code, s.find)
				return true
			}
		}
	}
	return false
}

func (d *Model) takeMatch(answer sought) screen.Request {
	s := d.seeking
	d.seeking = nil
	switch {
	case answer.err != nil:
		return screen.Warn(answer.err.Error())
	case s == nil || answer.files == nil && s.unasked:
		return nil
	case answer.files == nil:
		return screen.Say("No match in this diff")
	}
	d.takeDiffs(diffed(answer))
	i := slices.Index(d.files, answer.files[0])
	d.setFolded(i, false)
	d.showMatch(s, i, max(0, -s.direction)*len(d.files[i].rows))
	d.list.Cursor = scroll.Spot{Item: i}
	return nil
}
