package prompt

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/field"
	"mergelog/tui/internal/screen"
)

func saveKey(env screen.Env) screen.Key {
	key := screen.Key{Action: screen.Save, Rank: screen.Spare, Eager: true, Do: screen.Ask(screen.Say("There is no query to save"))}
	if query := strings.TrimSpace(env.Input); query != "" {
		key.Hint = "save"
		key.Do = func() screen.Request {
			if !parses(query) {
				return screen.Say("Mend the query first")
			}
			return screen.All{screen.Home{}, screen.Push{Screen: &namer{query: query, field: field.New("")}}}
		}
	}
	return key
}

// namer is the screen in which a query's name is typed.
type namer struct {
	query string
	field field.Field
}

func (*namer) Pane() screen.Pane                         { return screen.QueryLine }
func (*namer) Sync(screen.Env) screen.Request            { return nil }
func (*namer) Update(screen.Env, tea.Msg) screen.Request { return nil }

func (n *namer) Keys(screen.Env) []screen.Key {
	return []screen.Key{
		{Action: screen.Fixed("enter"), Hint: "save", Rank: screen.Exit, Eager: true, Do: func() screen.Request {
			if name := strings.TrimSpace(n.field.Value()); name != "" {
				return screen.All{screen.Pop{}, screen.SaveQuery{Name: name, Query: n.query}}
			}
			return nil
		}},
		{Action: screen.Fixed("esc"), Hint: "cancel", Rank: screen.Exit, Eager: true, Do: screen.Ask(screen.Pop{})},
	}
}

func (n *namer) Type(_ screen.Env, key tea.KeyMsg) screen.Request {
	n.field.Press(key)
	return nil
}

func (n *namer) View(env screen.Env) []string {
	const lead = "Save this query as: "
	return []string{env.Theme.Accent.On(lead) + n.field.Line(env.Theme, env.Width-cells.Width(lead))}
}
