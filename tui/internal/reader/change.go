package reader

import (
	tea "github.com/charmbracelet/bubbletea"

	"mergelog/tui/internal/diff"
	"mergelog/tui/internal/screen"
)

// isChange is true for the tabs that package diff draws.
func (t tab) isChange() bool { return t == filesTab || t == diffTab }

func (r *Model) showsChange() bool { return r.tab.isChange() && r.change != nil }

// blamed is true for a reader that a blame screen opened.
func (r *Model) blamed() bool { return r.linked && r.goal.Path != "" }

// changeBar is the height of the tabs. The diff's title takes the place of the gap under them.
func changeBar(env screen.Env) int { return min(1, barHeight(env.Height)) }

func underBar(env screen.Env) screen.Env {
	env.Height -= changeBar(env)
	return env
}

func (r *Model) syncChange(env screen.Env) screen.Request {
	h, m := r.asked.item.Snapshot, r.asked.merge()
	if r.change != nil {
		r.split, r.options = r.change.Split, r.change.Options
	}
	var stop screen.Request
	if r.change == nil || !r.change.Shows(h, m) {
		first := r.change == nil
		r.change, r.fromFiles, stop = diff.New(h, m), false, screen.Stop{}
		r.change.Split, r.change.Options = r.split, r.options
		if first {
			r.change.GoTo(r.goal)
		}
	}
	r.change.Listing = r.tab == filesTab
	return screen.All{stop, r.change.Sync(underBar(env))}
}

func (r *Model) pauseChange() {
	if r.change != nil {
		r.change.Pause()
	}
}

func (r *Model) updateChange(env screen.Env, msg tea.Msg) screen.Request {
	click, clicked := msg.(screen.Click)
	switch {
	case !clicked:
		return r.change.Update(underBar(env), msg)
	case click.Y >= changeBar(env):
		r.change.Update(underBar(env), screen.Click{X: click.X, Y: click.Y - changeBar(env)})
	case !env.Selected.IsZero():
		r.clickTab(click.X)
	}
	return screen.Read{}
}

// Typing reports whether a search within the diff is being typed.
func (r *Model) Typing() bool { return r.showsChange() && r.change.Typing() }

// Type edits that search.
func (r *Model) Type(env screen.Env, key tea.KeyMsg) screen.Request { return r.change.Type(env, key) }

// tabKeys are those of the tab in view, which come before the reader's own.
func (r *Model) tabKeys(env screen.Env) (keys []screen.Key) {
	if r.showsChange() && env.Width > 0 {
		keys = r.change.Keys(underBar(env))
	}
	switch {
	case !env.Focused || r.Typing():
	case r.tab == commitsTab:
		return []screen.Key{{Action: screen.Enter, Hint: "its diff", Do: r.openCommit}}
	case r.tab == filesTab && r.change != nil:
		return append([]screen.Key{{Action: screen.Enter, Hint: "its diff", Do: func() screen.Request {
			r.change.OpenListed()
			r.tab, r.fromFiles = diffTab, true
			return nil
		}}}, keys...)
	case r.tab == diffTab && r.fromFiles:
		return append(keys, screen.Key{Action: screen.Back, Hint: "files", Rank: screen.Exit, Eager: true, Do: func() screen.Request {
			r.turn(-1)
			return nil
		}})
	}
	return keys
}
