package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mergelog/cmd/mergelog/internal/output"
	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/repository"
	"mergelog/model/text"
	"mergelog/tui"
)

func (a *app) addBlameFlag(root *cobra.Command) {
	target := root.Flags().String("blame", "", "show the merge behind each line of `FILE[:LINE]`, or with - each frame of a trace")
	browse := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("blame") {
			return browse(cmd, args)
		}
		if len(args) > 0 || *target == "" {
			return usageError{errors.New("--blame takes one FILE, FILE:LINE or -, and no query")}
		}
		if *target == "-" {
			return a.blameTrace(cmd.Context())
		}
		return a.blameFile(cmd.Context(), *target)
	}
}

// place reads FILE or FILE:LINE, as typed in the user's directory.
func (a *app) place(repo repository.Repository, typed string) (place model.Place, err error) {
	place, hasLine := model.ParsePlace(typed)
	if hasLine && place.Line == 0 {
		return place, usageError{fmt.Errorf("%s: lines count from 1", typed)}
	}
	place.Path, err = repo.FromRoot(string(a.dir), place.Path)
	return place, err
}

// blamePlace blames a whole file or, with alone, no more than its line needs.
func (a *app) blamePlace(ctx context.Context, l checkout, typed string, alone bool) (b *model.Blame, line int, err error) {
	h := l.snapshot
	place, err := a.place(l.repo, typed)
	if err != nil {
		return nil, 0, err
	}
	var only []int
	if alone {
		only = []int{place.Line}
	}
	b, err = l.repo.Blame(ctx, h.TipLine(), place.Path, only...)
	if missing := new(model.NoFileError); errors.As(err, &missing) && place.Line != 0 {
		// The colon and digits may be part of the name.
		whole, _ := l.repo.FromRoot(string(a.dir), typed)
		if b, wholeErr := l.repo.Blame(ctx, h.TipLine(), whole); wholeErr == nil {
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

func (a *app) findLine(ctx context.Context, l checkout, typed string) ([]model.Row, error) {
	b, line, err := a.blamePlace(ctx, l, typed, true)
	if err != nil {
		return nil, err
	}
	if line == 0 {
		return nil, fmt.Errorf("%s is the name of a file; add :LINE", typed)
	}
	return []model.Row{b.Lines[line-1].Row}, nil
}

// loadForBlame leaves out the bodies where plain text is printed.
func (a *app) loadForBlame(ctx context.Context) (checkout, error) {
	if a.workspace != "" {
		return checkout{}, usageError{errFileInWorkspace}
	}
	needs := query.NeedsPaths
	if a.out.JSON || a.onScreen() {
		needs = inFull
	}
	l, err := a.load(ctx, needs)
	if err != nil {
		return checkout{}, err
	}
	return l.checkout(l.history.Snapshots[0]), nil
}

var errFileInWorkspace = errors.New("a file is of one repository; name that with -C instead of -w")

// blameFile prints every run of lines, or the one that holds the line asked for.
func (a *app) blameFile(ctx context.Context, target string) error {
	l, err := a.loadForBlame(ctx)
	if err != nil {
		return err
	}
	// For the screen this only checks the place, while an error can still be one line.
	b, line, err := a.blamePlace(ctx, l, target, a.onScreen())
	if err != nil {
		return err
	}
	if a.onScreen() {
		_, err := a.runBrowser(repository.Single(l.repo), tui.Options{Blame: model.Place{Path: b.Path, Line: line}})
		return err
	}
	runs := b.Runs()
	if line != 0 {
		runs = []model.LineRange{b.RunAt(line)}
	} else if b.Absent != "" {
		output.Warn(b.Absent)
	}
	return a.out.Blame(l.snapshot, b, runs)
}

// maxTrace is in bytes.
const maxTrace = 16 << 20

func readTrace() (string, error) {
	if output.IsTerminal(os.Stdin) {
		output.Warn("paste the trace, then press ctrl+d")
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
	l, err := a.loadForBlame(ctx)
	if err != nil {
		return err
	}
	h := l.snapshot
	dir, _ := l.repo.FromRoot(string(a.dir), ".")
	trace, err := l.repo.Trace(ctx, h.TipLine(), input, dir)
	if err != nil {
		return err
	}
	for _, notice := range trace.Notices {
		output.Warn(notice)
	}
	// The trace has used up standard input, so the keys, and any editor, need the terminal itself.
	if a.onScreen() && len(trace.Frames) > 0 {
		if keyboard, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
			os.Stdin = keyboard
			_, err := a.runBrowser(repository.Single(l.repo), tui.Options{Trace: input, Dir: dir})
			return err
		}
	}
	if len(trace.Frames) == 0 {
		return errors.New("no frame of the trace was found in " + h.Repo + " at " + h.Range)
	}
	return a.out.Frames(h, trace.Frames)
}
