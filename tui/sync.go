package tui

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/repository"
	"mergelog/model/text"
	"mergelog/tui/internal/screen"
)

// syncing is the state of the sync that runs behind the screens.
type syncing struct {
	job job
	// progress is empty while none runs.
	progress string
}

type (
	syncProgressMsg string
	syncEndedMsg    flashMsg
)

// toggleSync starts a sync, or stops the one that runs.
func (a *app) toggleSync() screen.Request {
	if a.syncing.progress != "" {
		a.syncing.job.stop()
		a.syncEnded(flashMsg{text: "Sync stopped; what was read is kept, and " + a.keys.First(screen.Sync) + " goes on from there"})
		return nil
	}
	a.syncing.progress = "starting"
	a.run(a.syncing.job.start(func(ctx context.Context, send func(tea.Msg)) {
		var summaries []string
		err := a.repos.Each(ctx, func(name string, repo repository.Repository) error {
			synced, err := repo.Sync(ctx, func(p repository.SyncProgress) { send(syncProgressMsg(strings.TrimSpace(name + " " + p.Text))) })
			summaries = append(summaries, synced.String())
			return err
		})
		switch {
		case err != nil:
			send(syncEndedMsg{strings.ReplaceAll(err.Error(), "\n", "; "), true})
		case len(summaries) == 1:
			send(syncEndedMsg{text: summaries[0]})
		default:
			send(syncEndedMsg{text: "Synced " + text.Number(len(summaries)) + " repositories"})
		}
	}, a.route))
	return nil
}

// syncEnded reloads however it ended, since each page is kept as it is read.
func (a *app) syncEnded(outcome flashMsg) {
	a.syncing.progress, a.flash = "", outcome
	a.perform(nil, a.reload())
}
