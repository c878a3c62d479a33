package tui

import (
	"context"
	"slices"
	"strings"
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
	span, wanted string
	// snapshot is the newest one, as the user has chosen to see it; the list may still show an older one.
	snapshot *model.Snapshot
	// landmarks are found once, in whichever search first needs them.
	landmarks func() screen.Landmarks
	progress  model.Progress
	busy      bool
}

type loadFailedMsg struct{ err error }

func (a *app) load(span string) {
	a.loading.wanted, a.loading.busy, a.loading.progress = span, true, model.Progress{}
	repo := a.repo
	a.run(a.loading.job.start(func(ctx context.Context, send func(tea.Msg)) {
		_, err := repo.Load(ctx, repository.Load{
			Range:    span,
			Needs:    query.NeedsText | query.NeedsPaths,
			Publish:  func(h *model.Snapshot) { send(h) },
			Progress: func(p model.Progress) { send(p) },
		})
		if err != nil {
			send(loadFailedMsg{err})
		}
	}, a.route))
}

func (a *app) snapshotArrived(h *model.Snapshot) {
	if a.loading.span != a.loading.wanted {
		a.search.awaited, a.search.fresh = true, true
	}
	a.loading.span, a.loading.busy = a.loading.wanted, h.Partial
	a.show(h)
	if !h.Partial {
		a.run(func() tea.Msg { a.repo.PrepareSearch(h); return nil })
	}
}

// show searches a snapshot, with inference on or off.
func (a *app) show(h *model.Snapshot) {
	view := h.View
	view.NoInfer = a.search.noInfer
	h = h.WithView(view)
	a.loading.snapshot = h
	a.loading.landmarks = sync.OnceValue(func() screen.Landmarks {
		isNew := h.IsNew()
		return screen.Landmarks{
			Tags:      tagsOf(h),
			Families:  familiesOf(h),
			IsNew:     func(item model.Item) bool { return isNew(item.Row) },
			WantsSync: wantsSync(a.repo, h),
		}
	})
	a.runSearch()
}

// loadFailed keeps a complete history on show. Part of one must not pass for the
// whole, so that is read again, or if it is what failed, the browser ends.
func (a *app) loadFailed(err error) {
	// Keys typed ahead were meant for what could not be read.
	a.flash, a.loading.busy, a.ahead = flashMsg{err.Error(), true}, false, nil
	switch h := a.loading.snapshot; {
	case h != nil && !h.Partial:
		a.loading.wanted = a.loading.span
	case a.loading.wanted != a.loading.span:
		a.load(a.loading.span)
	default:
		a.fatal = err
		a.run(tea.Quit)
	}
}

func tagsOf(h *model.Snapshot) []screen.Tag {
	names := make(map[model.CommitID]string, len(h.Releases))
	for _, tag := range h.Releases {
		if id := h.Graph.Find(tag.Commit); !tag.Part {
			names[id] = strings.TrimPrefix(names[id]+", "+tag.Name, ", ")
		}
	}
	var tags []screen.Tag
	for _, row := range h.Rows {
		if name, ok := names[h.Merges[row].Commit]; ok {
			tags = append(tags, screen.Tag{Item: h.Item(row), Name: name})
			delete(names, h.Merges[row].Commit)
		}
	}
	return tags
}

func familiesOf(h *model.Snapshot) (families []string) {
	for _, row := range h.Rows {
		for _, label := range h.LabelsOf(row) {
			if family := label.Family(); family != label.Name && !slices.Contains(families, family) {
				families = append(families, family)
			}
		}
	}
	return families
}
