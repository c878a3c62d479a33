package blame

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/repository"
	"mergelog/tui/internal/screen"
)

// HistoryAction opens a History.
var HistoryAction = screen.Code.Action("function_history", "L", "List the merges that changed this function")

// History finds the function that holds a line, and then hands over to the list, with a query for its history.
type History struct {
	inquiry
	commit model.Hash
	place  model.Place
}

// HistoryOf is for a line of a file as it is in a commit, or for the zero hash at the range's tip.
func HistoryOf(commit model.Hash, place model.Place) *History {
	return &History{commit: commit, place: place}
}

// Pane leaves the code in view.
func (*History) Pane() screen.Pane { return screen.QueryLine }

// Keys only give up.
func (*History) Keys(screen.Env) []screen.Key { return []screen.Key{back} }

// Sync looks for the function.
func (y *History) Sync(env screen.Env) screen.Request {
	commit, place := y.commit, y.place
	return y.ask(env, func(ctx context.Context, source repository.Files, h *model.Snapshot) (tea.Msg, error) {
		return source.PassageAt(ctx, h.TipLine(), lineAt(h, commit), place)
	})
}

// Update takes the function.
func (*History) Update(_ screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case model.Passage:
		return screen.All{screen.Home{}, screen.SetQuery(query.LinesTerm(msg))}
	case error:
		return screen.All{screen.Pop{}, screen.Warn(msg.Error())}
	}
	return nil
}

// View says what is going on.
func (*History) View(env screen.Env) []string {
	return []string{" " + env.Theme.Subtle.On("Finding the function…")}
}
