package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/repository"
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
		synced, err := a.repo.Sync(ctx, func(p repository.SyncProgress) { send(syncProgressMsg(p.Text)) })
		summary := synced.String()
		if err != nil {
			summary = err.Error()
		}
		send(syncEndedMsg{summary, err != nil})
	}, a.route))
	return nil
}

// syncEnded reloads however it ended, since each page is kept as it is read.
func (a *app) syncEnded(outcome flashMsg) {
	a.syncing.progress, a.flash = "", outcome
	a.list.Keep()
	a.load(a.loading.wanted)
}

// wantsSync reports whether most of the newest pull requests lack a body that a sync would get.
func wantsSync(forge repository.Forge, h *model.Snapshot) bool {
	const newest = 200
	all, lacking := 0, 0
	for _, row := range h.Rows {
		if m := &h.Merges[row]; m.Number != 0 {
			if m.Body == "" && !m.Synced {
				lacking++
			}
			all++
			if all == newest {
				break
			}
		}
	}
	return !h.Partial && lacking*2 > all && forge.HasForge()
}
