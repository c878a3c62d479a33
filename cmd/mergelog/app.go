package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mergelog/cmd/mergelog/internal/output"
	"mergelog/gitsrc/workspace"
	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/query"
	"mergelog/model/repository"
	"mergelog/model/text"
	"mergelog/tui"
)

// app holds the flags that every command takes, and the user's settings once they are read.
type app struct {
	dir, revision          string
	noInfer, noCache, demo bool

	out      *output.Writer
	settings config.Settings
	syncAll  bool
}

// loaded is a repository with the snapshot that a command works on.
type loaded struct {
	repo     repository.Repository
	snapshot *model.Snapshot
}

// inFull is what a command needs that prints bodies or files.
const inFull = query.NeedsText | query.NeedsPaths

func (a *app) open() (*workspace.Checkout, error) {
	var err error
	a.settings, err = workspace.ReadSettings()
	if err != nil {
		return nil, err
	}
	if err := tui.Check(a.settings); err != nil {
		return nil, err
	}
	opts := workspace.Options{Settings: a.settings, NoCache: a.noCache, SyncAll: a.syncAll}
	if a.demo {
		return workspace.OpenDemo(opts)
	}
	return workspace.Open(a.dir, opts)
}

// load opens the repository and reads its whole history.
func (a *app) load(ctx context.Context, needs query.Needs) (loaded, error) {
	repo, err := a.open()
	if err != nil {
		return loaded{}, err
	}
	prepareHeap(repo.CacheSize())
	meter := newMeter()
	h, err := repo.Load(ctx, repository.Load{
		Range: a.revision, Needs: needs, NoInfer: a.noInfer,
		Progress: func(p model.Progress) { meter.show(p.String()) },
	})
	meter.clear()
	if err != nil {
		return loaded{}, err
	}
	for _, notice := range h.Notices {
		output.Warn("warning: " + notice)
	}
	return loaded{repo, h}, nil
}

func parseQuery(args []string) (query.Query, error) {
	q, err := query.Parse(strings.Join(args, " "), time.Now())
	if err != nil {
		return q, usageError{err}
	}
	return q, nil
}

// search loads what the query needs and what the command's output does, and runs the query.
func (a *app) search(ctx context.Context, request query.Request, prints query.Needs) (query.Result, error) {
	l, err := a.load(ctx, request.Needs()|prints)
	if err != nil {
		return query.Result{}, err
	}
	meter := newMeter()
	request.Progress = func(r query.Result) {
		meter.show(fmt.Sprintf("searching files %d%%, %s found", 100*r.Searched/r.ToSearch, text.Number(len(r.Rows))))
	}
	result, err := l.repo.Search(ctx, l.snapshot, request)
	meter.clear()
	if errors.As(err, new(query.UnknownError)) {
		return query.Result{}, usageError{err}
	}
	if err != nil {
		return query.Result{}, err
	}
	for _, hint := range result.Hints {
		output.Warn(hint)
	}
	if result.OnlyCommits {
		output.Warn(l.snapshot.Range + " has no merges or pull requests, so these are its commits")
	} else if len(result.Rows) == 0 && result.Hidden > 0 {
		output.Warn("no merge matches; add is:any for " + text.Count(result.Hidden, "matching direct commit"))
	}
	return result, nil
}

// matches is search for a command that needs only the items.
func (a *app) matches(ctx context.Context, args []string, byDate bool, prints query.Needs) ([]model.Item, error) {
	q, err := parseQuery(args)
	if err != nil {
		return nil, err
	}
	result, err := a.search(ctx, query.Request{Query: q, ByDate: byDate}, prints)
	return result.Items(), err
}
