package output

import (
	"fmt"
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/model/record"
	"mergelog/model/text"
)

// Blame writes runs of a file's lines, each under the merge that last changed it.
func (w *Writer) Blame(h *model.Snapshot, b *model.Blame, runs []model.LineRange) error {
	by := func(run model.LineRange) model.Item { return h.Item(b.Lines[run.Start-1].Row) }
	digits := len(strconv.Itoa(len(b.Lines)))
	return writeEach(w, runs,
		func(run model.LineRange) record.Lines { return record.NewLines(b.Path, run, by(run)) },
		func(run model.LineRange) string {
			var out strings.Builder
			out.WriteString(origin(by(run)))
			for i, line := range b.Lines[run.Start-1:][:run.Count] {
				fmt.Fprintf(&out, "\n  %*d  %s", digits, run.Start+i, strings.TrimRight(line.Text, "\r\n"))
			}
			return text.Safe(out.String())
		})
}

// Frames writes each frame of a trace with the merge that last changed its line.
func (w *Writer) Frames(h *model.Snapshot, frames []model.Frame) error {
	return writeEach(w, frames,
		func(f model.Frame) record.Lines {
			return record.NewLines(f.Path, model.LineRange{Start: f.Line, Count: 1}, h.Item(f.Row))
		},
		func(f model.Frame) string {
			return text.Line(f.String()) + "  " + text.Line(strings.TrimSpace(f.Text)) + "\n    " + origin(h.Item(f.Row))
		})
}

func origin(item model.Item) string {
	if item.IsZero() {
		return "(older than this clone can tell)"
	}
	return summary(item)
}
