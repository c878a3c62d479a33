package tui

import (
	"context"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/repository"
	"mergelog/tui/internal/screen"
)

// loading is the state of reading the repository.
type loading struct {
	job job
	// span is the range on show, and wanted the one being read.
	span, wanted repository.Range
	// history is the newest one, as the user has chosen to see it; the list may still show an older one.
	history *model.History
	// landmarks are found once, in whichever search first needs them.
	landmarks func() screen.Landmarks
	progress  model.Progress
	busy      bool
}

type loadFailedMsg struct{ err error }

func (a *app) load(span repository.Range) {
	a.loading.wanted, a.loading.busy, a.loading.progress = span, true, model.Progress{}
	var earlier *model.History
	if span == a.loading.span {
		earlier = a.loading.history
	}
	a.run(a.loading.job.start(func(ctx context.Context, send func(tea.Msg)) {
		_, err := a.repos.Load(ctx, repository.SetLoad{
			Earlier:  earlier,
			Range:    span,
			Needs:    query.NeedsText | query.NeedsPaths,
			Publish:  func(h *model.History) { send(h) },
			Progress: func(p model.Progress) { send(p) },
		})
		if err != nil {
			send(loadFailedMsg{err})
		}
	}, a.route))
}

func (a *app) historyArrived(h *model.History) {
	if a.loading.span != a.loading.wanted {
		a.search.awaited, a.search.fresh = true, true
	}
	a.loading.span, a.loading.busy = a.loading.wanted, h.Partial
	a.show(h)
	if !h.Partial {
		a.run(func() tea.Msg {
			for _, snapshot := range h.Snapshots {
				a.repos.Of(snapshot).PrepareSearch(snapshot)
			}
			return nil
		})
	}
}

// show searches a history, with inference on or off.
func (a *app) show(h *model.History) {
	h = h.WithNoInfer(a.search.noInfer)
	a.loading.history = h
	a.loading.landmarks = sync.OnceValue(func() screen.Landmarks { return landmarksOf(h, a.repos) })
	a.runSearch()
}

// loadFailed keeps a complete history on show. Part of one must not pass for the
// whole, so that is read again, or if it is what failed, the browser ends.
func (a *app) loadFailed(err error) {
	// Keys typed ahead were meant for what could not be read.
	a.flash, a.loading.busy, a.ahead = flashMsg{err.Error(), true}, false, nil
	switch h := a.loading.history; {
	case h != nil && !h.Partial:
		a.loading.wanted = a.loading.span
	case a.loading.wanted != a.loading.span:
		a.load(a.loading.span)
	default:
		a.fatal = err
		a.run(tea.Quit)
	}
}

// place is where the user was before a detour.
type place struct {
	span     repository.Range
	query    string
	selected model.Item
}

func (a *app) detour(to repository.Range) {
	a.detours = append(a.detours, place{a.loading.span, a.search.input, a.list.Selected()})
	a.perform(nil, screen.All{screen.Home{}, screen.SetQuery(""), screen.Load(to)})
}

func (a *app) endDetour() {
	if len(a.detours) == 0 {
		return
	}
	back := a.detours[len(a.detours)-1]
	a.detours, a.returning = a.detours[:len(a.detours)-1], back.selected
	a.perform(nil, screen.All{screen.Home{}, screen.SetQuery(back.query), screen.Load(back.span)})
}

// finishReturn selects the merge that a detour began at, once the list has it again.
func (a *app) finishReturn() {
	if !a.returning.IsZero() && a.list.History == a.loading.history && !a.loading.busy {
		a.list.Select(a.returning)
		a.returning = model.Item{}
	}
}

func (a *app) reload() screen.Request {
	a.list.Keep()
	return screen.Load(a.loading.wanted)
}
