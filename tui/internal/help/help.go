// Package help is the screen that lists the notices, the keys and the query terms.
package help

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/screen"
)

// Kind registers the help.
var Kind = screen.Kind{Blank: &Model{}, Openers: func(screen.Env) []screen.Key {
	return []screen.Key{{Action: screen.Help, Hint: "help", Rank: screen.Exit, Eager: true, Do: screen.Ask(screen.Push{Screen: &Model{}})}}
}}

// Model is the help, and how far it has been scrolled.
type Model struct {
	lines  []string
	offset int
}

// Pane is the whole window.
func (*Model) Pane() screen.Pane { return screen.Whole }

// Sync lays out any notices, then the keys, then the query terms.
func (h *Model) Sync(env screen.Env) screen.Request {
	if env.Width == 0 {
		return nil
	}
	t := env.Theme
	h.lines = nil
	if env.History != nil && len(env.History.Notices) > 0 {
		for _, notice := range env.History.Notices {
			h.lines = append(h.lines, cells.Hang(" ! ", t.Warning.On(text.Line(notice)), env.Width-1)...)
		}
		h.lines = append(h.lines, "")
	}
	h.lines = append(h.lines, keyLines(env)...)
	h.lines = append(h.lines, " "+t.Accent.On("Query terms")+t.Subtle.On(" · all must hold · ~ marks an inferred label"))
	for _, e := range query.Examples() {
		h.lines = append(h.lines, cells.Hang("  "+t.Number.On(cells.Fit(e.Term, 25)), e.Matches, env.Width-1)...)
	}
	h.offset = screen.Clamp(h.offset, 0, len(h.lines)-env.Height)
	return nil
}

// keyLines puts the groups in as many columns as fit.
func keyLines(env screen.Env) (lines []string) {
	const keyWidth, columnWidth = 11, 52
	t, actions := env.Theme, env.Keymap.Actions
	columns := make([][]string, screen.Clamp(env.Width/columnWidth, 1, 3))
	byLength := func(a, b []string) int { return len(a) - len(b) }
	for len(actions) > 0 {
		group, least := actions[0].Group, len(slices.MinFunc(columns, byLength))
		column := &columns[slices.IndexFunc(columns, func(c []string) bool { return len(c) == least })]
		*column = append(*column, " "+t.Accent.On(string(group)))
		for ; len(actions) > 0 && actions[0].Group == group; actions = actions[1:] {
			keys := screen.Glyphs(strings.Join(env.Keymap.Of(actions[0]), " "))
			*column = append(*column, "  "+t.Number.On(cells.Fit(keys, max(keyWidth, cells.Width(keys)+1)))+actions[0].Help)
		}
		*column = append(*column, "")
	}
	for row := range slices.MaxFunc(columns, byLength) {
		line := ""
		for _, column := range columns {
			line += cells.Fit(cells.LineAt(column, row), env.Width/len(columns))
		}
		lines = append(lines, line)
	}
	return lines
}

// Update takes the wheel.
func (h *Model) Update(_ screen.Env, msg tea.Msg) screen.Request {
	if lines, ok := msg.(screen.Wheel); ok {
		h.offset += int(lines)
	}
	return nil
}

// Keys scroll and close.
func (h *Model) Keys(env screen.Env) []screen.Key {
	back := screen.Ask(screen.Pop{})
	keys := append(screen.Moves(env.Height, "scroll", func(lines int) { h.offset += lines }),
		screen.Key{Action: screen.Back, Hint: "close", Rank: screen.Exit, Do: back},
		screen.Key{Action: screen.Help, Do: back}, screen.Key{Action: screen.Quit, Do: back}, screen.Key{Action: screen.Enter, Do: back})
	for i := range keys {
		keys[i].Eager = true
	}
	return keys
}

// View draws from the offset on.
func (h *Model) View(screen.Env) []string { return h.lines[h.offset:] }
