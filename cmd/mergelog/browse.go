package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mergelog/cmd/mergelog/internal/output"
	"mergelog/model"
	"mergelog/model/repository"
	"mergelog/tui"
)

func (a *app) onScreen() bool {
	return !a.out.JSON && output.IsTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

// browse opens the browser, or lists the merges where it cannot or the flags ask for a list.
func (a *app) browse(cmd *cobra.Command, args []string, opts *listOptions) error {
	if opts.countBy != "" || cmd.Flags().Changed("max-count") || !a.onScreen() {
		return a.list(cmd, args, opts)
	}
	if _, err := parseQuery(args); err != nil {
		return err
	}
	repo, err := a.open()
	if err != nil {
		return err
	}
	// What is wrong from the start gets its one line before the screen is taken over.
	if err := repo.Check(a.revision); err != nil {
		return err
	}
	paceCollector(false)
	shown, err := a.runBrowser(repo, tui.Options{Query: strings.Join(args, " "), ByDate: opts.byDate()})
	if err != nil || shown == nil {
		return err
	}
	if err := repo.MarkSeen(shown); err != nil {
		output.Warn("warning: " + err.Error())
	}
	return nil
}

// runBrowser adds the common flags to where the browser is to start. It returns the last snapshot that it had.
func (a *app) runBrowser(repo repository.Repository, opts tui.Options) (*model.Snapshot, error) {
	opts.Range, opts.NoInfer, opts.Settings = a.revision, a.noInfer, a.settings
	return tui.Run(repo, opts)
}
