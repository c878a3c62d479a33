// Package prompt is the screen in which the query is typed.
package prompt

import (
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/field"
	"mergelog/tui/internal/screen"
)

// Kind registers the prompt.
var Kind = screen.Kind{Blank: &Model{}, Openers: func(env screen.Env) []screen.Key {
	return []screen.Key{{Action: screen.Search, Hint: "search", Rank: screen.Lead, Eager: true, Do: func() screen.Request { return Open(env) }}}
}}

// Model is the query being edited.
type Model struct {
	field field.Field
	// stem and endings are the completions on offer; next is the one that tab takes.
	stem    string
	endings []string
	next    int
}

// Open readies the query for one more term.
func Open(env screen.Env) screen.Request {
	input := env.Input
	if trimmed := strings.TrimSpace(input); trimmed != "" && parses(input) {
		input = trimmed + " "
	}
	return screen.All{screen.Home{}, screen.Push{Screen: &Model{field: field.New(input)}}}
}

func parses(input string) bool {
	_, err := query.Parse(input, time.Now())
	return err == nil
}

// Pane is the query's line.
func (*Model) Pane() screen.Pane { return screen.QueryLine }

// Sync has nothing to follow.
func (*Model) Sync(screen.Env) screen.Request { return nil }

// Update has nothing to take: the mouse goes to the panes.
func (*Model) Update(screen.Env, tea.Msg) screen.Request { return nil }

// Keys are fixed, since any letter is text here.
func (p *Model) Keys(env screen.Env) []screen.Key {
	return slices.Concat(
		[]screen.Key{{Action: screen.Fixed("tab"), Hint: "complete", Eager: true, Do: func() screen.Request { return p.complete(env) }}},
		screen.TypingMoves(env.Height, func(lines int) screen.Request { return screen.MoveSelection(lines) }),
		[]screen.Key{
			{Action: screen.Fixed("ctrl+u"), Hint: "clear", Rank: screen.Exit, Eager: true, Do: func() screen.Request {
				return p.Type(env, tea.KeyMsg{Type: tea.KeyCtrlU})
			}},
			{Action: screen.Fixed("esc"), Eager: true, Do: screen.Ask(screen.Pop{})},
			{Action: screen.Fixed("enter"), Hint: "accept", Rank: screen.Exit, Eager: true, Do: func() screen.Request {
				if !parses(p.field.Value()) {
					return nil
				}
				return screen.Pop{}
			}},
		})
}

// Type edits the query, and searches for it.
func (p *Model) Type(_ screen.Env, key tea.KeyMsg) screen.Request {
	if !p.field.Press(key) {
		return nil
	}
	p.endings = nil
	return screen.SetQuery(p.field.Value())
}

// complete takes the likeliest ending, and the next one on each further tab.
func (p *Model) complete(env screen.Env) screen.Request {
	if len(p.endings) < 2 {
		start, endings := query.Complete(env.History, p.field.Value())
		p.stem, p.endings, p.next = p.field.Value()[:start], endings, 0
	}
	if len(p.endings) == 0 {
		return nil
	}
	p.field.Replace(p.stem + p.endings[p.next%len(p.endings)])
	p.next++
	return screen.SetQuery(p.field.Value())
}

// View draws the field and, while there are several, the completions.
func (p *Model) View(env screen.Env) []string {
	t := env.Theme
	lines := []string{p.field.Line(t, env.Width)}
	if len(p.endings) < 2 {
		return lines
	}
	at := (p.next - 1) % len(p.endings)
	rest := slices.Concat(p.endings[at+1:], p.endings[:at])
	return append(lines, " "+t.Accent.On(text.Line(p.endings[at]))+"  "+t.Subtle.On(text.Line(strings.Join(rest[:min(len(rest), 30)], "  "))))
}
