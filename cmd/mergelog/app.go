package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"mergelog/gitsrc"
	"mergelog/gitsrc/demo"
	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/notes"
	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui"
)

// app holds the flags, and what the commands open with them.
type app struct {
	dir, revision, sort, blameTarget   string
	json, noInfer, noCache, demo, diff bool
	countBy, template                  string
	// rowsOnly is true where the output has no message and no body.
	rowsOnly    bool
	limit       uint
	noteOptions notes.Options

	out      *bufio.Writer
	query    query.Query
	settings config.Settings
	repo     *gitsrc.Repo
}

// userDir honours an XDG variable on every system, as command-line tools tend to.
func userDir(variable string, fallback func() (string, error)) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base, _ = fallback()
	}
	// The standard library refuses a relative value, which the XDG specification says to ignore.
	if home, err := os.UserHomeDir(); base == "" && err == nil {
		base = filepath.Join(home, map[string]string{"XDG_CONFIG_HOME": ".config", "XDG_CACHE_HOME": ".cache"}[variable])
	}
	if base == "" {
		return ""
	}
	return filepath.Join(base, "mergelog")
}

func cacheDir() string { return userDir("XDG_CACHE_HOME", os.UserCacheDir) }

func readSettings() (config.Settings, error) {
	dir := userDir("XDG_CONFIG_HOME", os.UserConfigDir)
	if dir == "" {
		return config.Settings{}, nil
	}
	file := filepath.Join(dir, "config.yaml")
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return config.Settings{}, nil
	} else if err != nil {
		return config.Settings{}, err
	}
	settings, err := config.ParseSettings(file, data)
	if err != nil {
		return settings, err
	}
	return settings, tui.Check(settings)
}

func (a *app) open() (err error) {
	if a.settings, err = readSettings(); err != nil {
		return err
	}
	if !a.demo {
		a.repo, err = gitsrc.Open(a.dir)
		return err
	}
	storage, err := demo.Build()
	a.repo, a.settings.URL = gitsrc.FromStorage(demo.Name, storage), demo.URL
	return err
}

func (a *app) options() gitsrc.Options {
	opts := gitsrc.Options{Range: a.revision, Rules: a.settings.Rules, Pulls: a.pulls()}
	opts.NoText = a.rowsOnly && !a.query.ReadsText()
	opts.NoPaths = a.blameTarget == "" && !a.query.ReadsPaths()
	if !a.noCache {
		opts.CacheDir = cacheDir()
	}
	return opts
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// load reads the whole history.
func (a *app) load(ctx context.Context) (*model.Snapshot, error) {
	if err := a.open(); err != nil {
		return nil, err
	}
	opts, meter := a.options(), newMeter()
	opts.Progress = func(p model.Progress) { meter.show(p.String()) }
	prepareHeap(a.repo.CacheSize(opts.CacheDir))
	h, err := a.repo.Load(ctx, opts)
	meter.clear()
	if err != nil {
		return nil, err
	}
	for _, notice := range h.Notices {
		warn("warning: " + notice)
	}
	h.NoInfer = a.noInfer
	return h, nil
}

func (a *app) parseQuery(args []string) (err error) {
	if a.query, err = query.Parse(strings.Join(args, " "), time.Now()); err != nil {
		return usageError{err}
	}
	return nil
}

// search loads the history and runs the query that the arguments make.
func (a *app) search(ctx context.Context, args []string) (*model.Snapshot, []model.Row, error) {
	if err := a.parseQuery(args); err != nil {
		return nil, nil, err
	}
	h, err := a.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	if a.query.AsksForNew() {
		if h.LastVisit, err = a.lastVisit(); err != nil {
			return nil, nil, err
		}
	}
	meter := newMeter()
	result, err := new(query.Engine).Stream(ctx, h, a.query, a.sort == "date", a.repo, func(r query.Result) {
		meter.show(fmt.Sprintf("searching files %d%%, %s found", 100*r.Searched/r.ToSearch, text.Number(len(r.Rows))))
	})
	if meter.clear(); err != nil {
		return nil, nil, err
	}
	for _, hint := range result.Hints {
		warn(hint)
	}
	if result.OnlyCommits {
		warn(h.Range + " has no merges or pull requests, so these are its commits")
	} else if len(result.Rows) == 0 && result.Hidden > 0 {
		warn("no merge matches; add is:any for " + text.Count(result.Hidden, "matching direct commit"))
	}
	return h, result.Rows, nil
}

// printf writes text that may come from the repository.
func (a *app) printf(format string, args ...any) error {
	_, err := a.out.WriteString(text.Safe(fmt.Sprintf(format, args...)))
	return err
}
