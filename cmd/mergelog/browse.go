package main

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"mergelog/gitsrc"
	"mergelog/model"
	"mergelog/tui"
)

func (a *app) onScreen() bool { return !a.json && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb" }

func (a *app) browse(cmd *cobra.Command, args []string) error {
	if a.countBy != "" || cmd.Flags().Changed("max-count") || !a.onScreen() {
		return a.list(cmd, args)
	}
	if err := a.parseQuery(args); err != nil {
		return err
	}
	if err := a.open(); err != nil {
		return err
	}
	// What is wrong from the start gets its one line before the screen is taken over.
	if err := a.repo.Check(a.options()); err != nil {
		return err
	}
	paceCollector(false)
	return a.runBrowser(tui.Options{Query: strings.Join(args, " ")})
}

// runBrowser adds the flags to where the browser is to start.
func (a *app) runBrowser(opts tui.Options) error {
	opts.Range, opts.NoInfer, opts.ByDate, opts.Settings = a.revision, a.noInfer, a.sort == "date", a.settings
	visit, unread := a.lastVisit()
	s := source{Repo: a.repo, options: a.options(), lastVisit: visit, shown: new(atomic.Pointer[model.Snapshot])}
	var from tui.Source = s
	if !a.demo {
		from = forgeSource{s, a}
	}
	err := tui.Run(from, opts)
	// Someone who came to blame a file has not been shown what is new.
	if h := s.shown.Load(); h != nil && err == nil && a.blameTarget == "" {
		if err := a.saveVisit(h.Visit(time.Now().Unix())); err != nil {
			warn("warning: the mark for is:new was not saved: " + err.Error())
		} else if unread != nil {
			warn("warning: the mark for is:new could not be read, and has been set anew")
		}
	}
	return err
}

// source is the repository as the browser sees it.
type source struct {
	*gitsrc.Repo
	options   gitsrc.Options
	lastVisit *model.Visit
	// shown is the last snapshot.
	shown *atomic.Pointer[model.Snapshot]
}

func (s source) Load(ctx context.Context, span string, publish func(*model.Snapshot), progress func(model.Progress)) error {
	s.options.Range, s.options.Progress = span, progress
	s.options.Publish = func(h *model.Snapshot) {
		h.LastVisit = s.lastVisit
		s.shown.Store(h)
		publish(h)
	}
	_, err := s.Repo.Load(ctx, s.options)
	return err
}

func (s source) Refs() ([]string, error) { return s.RankedRefs(s.options.Rules) }
