package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mergelog/model"
	"mergelog/model/text"
	"mergelog/tui"
)

func (a *app) addBlameFlag(root *cobra.Command) {
	root.Flags().StringVar(&a.blameTarget, "blame", "", "show the merge behind each line of `FILE[:LINE]`, or with - each frame of a trace")
	browse := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("blame") {
			return browse(cmd, args)
		}
		if len(args) > 0 || a.blameTarget == "" {
			return usageError{errors.New("--blame takes one FILE, FILE:LINE or -, and no query")}
		}
		if a.rowsOnly = !a.json && !a.onScreen(); a.blameTarget == "-" {
			return a.blameTrace(cmd.Context())
		}
		return a.blameFile(cmd.Context())
	}
}

// place reads FILE or FILE:LINE, as typed in the user's directory.
func (a *app) place(typed string) (place model.Place, err error) {
	place, hasLine := model.ParsePlace(typed)
	if hasLine && place.Line == 0 {
		return place, usageError{fmt.Errorf("%s: lines count from 1", typed)}
	}
	place.Path, err = a.repo.FromRoot(a.dir, place.Path)
	return place, err
}

// blamePlace blames a whole file or, with alone, no more than its line needs.
func (a *app) blamePlace(ctx context.Context, h *model.Snapshot, typed string, alone bool) (b *model.Blame, line int, err error) {
	place, err := a.place(typed)
	if err != nil {
		return nil, 0, err
	}
	var only []int
	if alone {
		only = []int{place.Line}
	}
	b, err = a.repo.Blame(ctx, h.TipLine(), place.Path, only...)
	if missing := new(model.NoFileError); errors.As(err, &missing) && place.Line != 0 && typed == a.blameTarget {
		// The colon and digits may be part of the name.
		whole, _ := a.repo.FromRoot(a.dir, typed)
		if b, wholeErr := a.repo.Blame(ctx, h.TipLine(), whole); wholeErr == nil {
			return b, 0, nil
		}
	}
	switch {
	case err != nil:
	case place.Line > len(b.Lines):
		err = fmt.Errorf("%s has %s in %s, so no line %d", b.Path, text.Count(len(b.Lines), "line"), h.Tip.Short(), place.Line)
	case place.Line > 0 && b.Lines[place.Line-1].Row == model.NoRow,
		b.Absent != "" && !slices.ContainsFunc(b.Lines, func(l model.BlamedLine) bool { return l.Row != model.NoRow }):
		err = errors.New(b.Absent)
	}
	return b, place.Line, err
}

func (a *app) findLine(ctx context.Context, h *model.Snapshot, typed string) ([]model.Row, error) {
	b, line, err := a.blamePlace(ctx, h, typed, true)
	if err != nil {
		return nil, err
	}
	return []model.Row{b.Lines[line-1].Row}, nil
}

// blameFile prints every run of lines, or the one that holds the line asked for.
func (a *app) blameFile(ctx context.Context) error {
	h, err := a.load(ctx)
	if err != nil {
		return err
	}
	// For the screen this only checks the place, while an error can still be one line.
	b, line, err := a.blamePlace(ctx, h, a.blameTarget, a.onScreen())
	if err != nil {
		return err
	} else if a.onScreen() {
		return a.runBrowser(tui.Options{Blame: model.Place{Path: b.Path, Line: line}})
	}
	runs := b.Runs()
	if line != 0 {
		runs = []model.LineRange{b.RunAt(line)}
	} else if b.Absent != "" {
		warn(b.Absent)
	}
	for _, run := range runs {
		if err := a.writeRun(h, b, run); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) writeRun(h *model.Snapshot, b *model.Blame, run model.LineRange) error {
	lines := b.Lines[run.Start-1:][:run.Count]
	if a.json {
		return a.writeJSON(newBlameJSON(h, b.Path, run, lines[0].Row))
	}
	var out strings.Builder
	out.WriteString(origin(h, lines[0].Row) + "\n")
	for i, line := range lines {
		fmt.Fprintf(&out, "  %*d  %s\n", len(strconv.Itoa(len(b.Lines))), run.Start+i, strings.TrimRight(line.Text, "\r\n"))
	}
	return a.printf("%s", out.String())
}

func origin(h *model.Snapshot, row model.Row) string {
	if row == model.NoRow {
		return "(older than this clone can tell)"
	}
	return summary(h, row)
}

// maxTrace is in bytes.
const maxTrace = 16 << 20

func readTrace() (string, error) {
	if isTerminal(os.Stdin) {
		warn("paste the trace, then press ctrl+d")
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, maxTrace+1))
	if len(data) > maxTrace {
		return "", fmt.Errorf("the input is over %d MB; give only the trace", maxTrace>>20)
	} else if err == nil {
		data, err = text.Decode(data)
	}
	return string(data), err
}

func (a *app) blameTrace(ctx context.Context) error {
	input, err := readTrace()
	if err != nil {
		return err
	}
	h, err := a.load(ctx)
	if err != nil {
		return err
	}
	dir, _ := a.repo.FromRoot(a.dir, ".")
	trace, err := a.repo.Trace(ctx, h.TipLine(), input, dir)
	if err != nil {
		return err
	}
	for _, notice := range trace.Notices {
		warn(notice)
	}
	// The trace has used up standard input, so the keys, and any editor, need the terminal itself.
	if a.onScreen() && len(trace.Frames) > 0 {
		if keyboard, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
			os.Stdin = keyboard
			return a.runBrowser(tui.Options{Trace: input, Dir: dir})
		}
	}
	if len(trace.Frames) == 0 {
		return errors.New("no frame of the trace was found in " + h.Repo + " at " + h.Range)
	}
	for _, f := range trace.Frames {
		if a.json {
			err = a.writeJSON(newBlameJSON(h, f.Path, model.LineRange{Start: f.Line, Count: 1}, f.Row))
		} else {
			err = a.printf("%s  %s\n    %s\n", text.Line(f.String()), text.Line(strings.TrimSpace(f.Text)), origin(h, f.Row))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
