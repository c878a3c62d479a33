package tui

import (
	"context"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
)

// loading is the state of reading the repository.
type loading struct {
	job job
	// span is the range on show, and wanted the one being read.
	span, wanted string
	// history is the newest snapshot; the list may still show an older one.
	history *model.History
	// tags finds the snapshot's tags once, in whichever search first needs them.
	tags     func() []tagMark
	progress model.Progress
	busy     bool
}

type loadFailedMsg struct{ err error }

func (a *app) load(span string) tea.Cmd {
	a.loading.wanted, a.loading.busy, a.loading.progress = span, true, model.Progress{}
	source := a.source
	return a.loading.job.start(func(ctx context.Context, send func(tea.Msg)) {
		if err := source.Load(ctx, span, func(h *model.History) { send(h) }, func(p model.Progress) { send(p) }); err != nil {
			send(loadFailedMsg{err})
		}
	})
}

func (a *app) snapshotArrived(h *model.History) tea.Cmd {
	cursor := stayPut
	if a.loading.span != a.loading.wanted {
		cursor, a.trail = toBest, nil
	}
	a.loading.history, a.loading.span, a.loading.busy = h, a.loading.wanted, h.Partial
	a.loading.tags = sync.OnceValue(func() []tagMark { return tagMarks(h) })
	engine := &a.search.engine
	prepare := func() tea.Msg {
		if !h.Partial {
			engine.Prepare(h)
		}
		return nil
	}
	return tea.Batch(a.runSearch(cursor), prepare)
}

// loadFailed keeps a complete history on show. Part of one must not pass for the
// whole, so that is read again, or if it is what failed, the browser ends.
func (a *app) loadFailed(err error) tea.Cmd {
	a.flash, a.loading.busy = flashMsg{err.Error(), true}, false
	switch h := a.loading.history; {
	case h != nil && !h.Partial:
		return nil
	case a.loading.wanted != a.loading.span:
		return a.load(a.loading.span)
	}
	a.fatal = err
	return tea.Quit
}
