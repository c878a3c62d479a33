package reader

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/repository"
	"mergelog/tui/internal/screen"
)

// bumpFinder is the screen that stands in the query's line while a merge's dependency changes are read.
type bumpFinder struct {
	item model.Item
	// links are those that the merge has anyway.
	links   []link
	started bool
}

func (*bumpFinder) Pane() screen.Pane { return screen.QueryLine }

func (*bumpFinder) Keys(screen.Env) []screen.Key {
	return []screen.Key{{Action: screen.Back, Hint: "cancel", Rank: screen.Exit, Eager: true, Do: screen.Ask(screen.Pop{})}}
}

func (f *bumpFinder) Sync(env screen.Env) screen.Request {
	if f.started {
		return nil
	}
	f.started = true
	return screen.Start(func(ctx context.Context, send func(tea.Msg)) {
		bumps, err := env.Repositories.Bumps(ctx, env.Results.History, f.item)
		if err != nil {
			send(err)
			return
		}
		send(bumps)
	})
}

func (f *bumpFinder) Update(_ screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case error:
		return screen.All{screen.Pop{}, choose(f.item, f.links), screen.Warn(msg.Error())}
	case []repository.Bump:
		var links []link
		for _, bump := range msg {
			l := link{label: bump.Name + " " + bump.Step() + ", in " + bump.Range.Only, instead: screen.Detour(bump.Range)}
			if bump.Range.Revision == "" {
				l.instead = screen.Warn(bump.Range.Only + " lacks a tag for " + bump.Step() + "; `git fetch --tags` there may get it")
			}
			links = append(links, l)
		}
		return screen.All{screen.Pop{}, choose(f.item, append(links, f.links...))}
	}
	return nil
}

func (*bumpFinder) View(env screen.Env) []string {
	return []string{env.Theme.Subtle.On("reading its dependencies…")}
}
