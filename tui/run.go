// Package tui is the browser: a root that holds a stack of screens, each in a
// package under internal. It reads no git objects: a Source does, and every slow
// step runs as a job whose answers come back to Update as messages.
//
//	load ─snapshot─▶ search ─results─▶ list ─selection─▶ reader
package tui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/query"
	"mergelog/tui/internal/desktop"
	"mergelog/tui/internal/screen"
)

// Source is a repository. Its methods are called concurrently, and never from Update.
type Source interface {
	// Load publishes snapshots of a revision or range, the last of them complete.
	Load(ctx context.Context, span string, publish func(*model.Snapshot), progress func(model.Progress)) error
	// Diff returns a merge's change, and hands partial what it has along the way.
	Diff(ctx context.Context, x *model.Index, m *model.Merge, partial func(model.Change)) (model.Change, error)
	// Refs names the branches and tags, in the order in which to offer them.
	Refs() ([]string, error)
}

// Options are the browser's state at the start.
type Options struct {
	Query, Range    string
	NoInfer, ByDate bool
	Settings        config.Settings
	// Blame is a file to start on. So is Trace a stack trace, from a user who stands in Dir, a path from the root.
	Blame      model.Place
	Trace, Dir string
}

// Check reports a bad key binding or saved query.
func Check(settings config.Settings) error {
	for _, saved := range settings.Queries {
		if _, err := query.Parse(saved.Query, time.Now()); err != nil {
			return saved.At.Errorf("%v", err)
		}
	}
	_, err := screen.NewKeymap(actions(), settings.Keys)
	return err
}

// Run shows the browser until the user leaves it or the history cannot be read.
func Run(source Source, opts Options) error {
	profile := colours()
	a, err := newApp(source, opts, profile, desktop.System{})
	if err != nil {
		return err
	}
	defer a.stop()

	var program *tea.Program
	options := []tea.ProgramOption{tea.WithAltScreen()}
	if opts.Settings.Mouse {
		options = append(options, tea.WithMouseCellMotion())
	}
	// Bubble Tea reads a Windows console by other means.
	if runtime.GOOS != "windows" && term.IsTerminal(int(os.Stdin.Fd())) {
		options = append(options, tea.WithInput(&keyboard{File: os.Stdin, send: func(m tea.Msg) { go program.Send(m) }}))
		// The Linux console would print the question.
		a.askBackground = cmp.Or(opts.Settings.Theme, "auto") == "auto" && profile != termenv.Ascii && os.Getenv("TERM") != "linux"
	}
	program = tea.NewProgram(a, options...)
	defer a.watchStops(program.Send)()

	// Bubble Tea handles SIGINT and SIGTERM itself.
	hangup, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(hangup, program.Quit)()

	if _, err = program.Run(); errors.Is(err, tea.ErrInterrupted) || hangup.Err() != nil {
		err = nil
	}
	return cmp.Or(a.fatal, err)
}
