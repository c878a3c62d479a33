package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/notes"
	"mergelog/model/text"
	"mergelog/tui/internal/screen"
)

// outside is the world beyond the terminal.
type outside interface {
	Copy(s string)
	Open(url string) error
}

// selected is the merge that keys act on, or nil.
func (a *app) selected() *model.Merge {
	if item := a.list.Selected(); !item.IsZero() {
		return item.Merge()
	}
	return nil
}

// withURL returns a handler that uses the selected merge's URL, or says why there is none.
func (a *app) withURL(use func(url string) screen.Request) func() screen.Request {
	return func() screen.Request {
		switch m := a.selected(); {
		case m == nil:
			return nil
		case m.Number == 0:
			return screen.Say(m.Ref() + " names no pull request, so it has no URL; " + a.keys.First(copyHash) + " copies its hash")
		case !strings.HasPrefix(m.URL, "https://") && !strings.HasPrefix(m.URL, "http://"):
			return screen.Say("No URL is known for " + m.Ref() + "; set url: in .mergelog.yaml")
		default:
			return use(m.URL)
		}
	}
}

func (a *app) open(url string) screen.Request {
	a.run(func() tea.Msg {
		if a.desktop.Open(url) != nil {
			return flashMsg{text: "No browser to open " + url}
		}
		return nil
	})
	return screen.Say("Opening " + url)
}

func (a *app) copy(s string) screen.Request {
	a.run(func() tea.Msg {
		a.desktop.Copy(s)
		return flashMsg{text: "Copied " + s}
	})
	return nil
}

func (a *app) copyHash() screen.Request {
	if m := a.selected(); m != nil {
		return a.copy(m.Hash.String())
	}
	return nil
}

func (a *app) copyNotes() screen.Request {
	r := a.search.results
	if a.loading.busy || r.History == nil || r.History.Partial {
		return screen.Say("Still reading the history; notes made now would be incomplete")
	}
	if r.History.Workspace {
		return screen.Say("Notes are of one repository")
	}
	a.run(func() tea.Msg {
		draft := notes.New(r.History.Snapshots[0], r.Items, notes.Options{Query: r.Query})
		if len(draft.Parts()) == 0 {
			draft = notes.New(r.History.Snapshots[0], r.Items, notes.Options{Query: r.Query, Titles: true})
		}
		a.desktop.Copy(draft.Markdown())
		return flashMsg{text: "Copied notes for " + text.Number(draft.Listed()) + " of " + text.Count(len(r.Items), "merge") + " as Markdown"}
	})
	return nil
}
