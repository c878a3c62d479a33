// Package help is the screen that lists the notices, the keys, the marks and the query terms.
package help

import (
	tea "github.com/charmbracelet/bubbletea"

	"mergelog/tui/internal/field"
	"mergelog/tui/internal/screen"
)

// Kind registers the help.
var Kind = screen.Kind{Blank: &Model{}, Openers: func(screen.Env) []screen.Key {
	open := func() screen.Request { return screen.Push{Screen: &Model{field: field.New("")}} }
	return []screen.Key{{Action: screen.Help, Hint: "help", Rank: screen.Exit, Eager: true, Do: open}}
}}

// Model is the help, what is sought in it, and how far it has been scrolled.
type Model struct {
	field  field.Field
	typing bool
	lines  []string
	offset int
}

// Pane is the whole window.
func (*Model) Pane() screen.Pane { return screen.Whole }

// Typing is true while the search is being typed.
func (h *Model) Typing() bool { return h.typing }

// Type narrows the help.
func (h *Model) Type(_ screen.Env, key tea.KeyMsg) screen.Request {
	if h.field.Press(key) {
		h.offset = 0
	}
	return nil
}

func (h *Model) searching() bool { return h.typing || h.field.Value() != "" }

// Sync lays out what matches.
func (h *Model) Sync(env screen.Env) screen.Request {
	if env.Width == 0 {
		return nil
	}
	height := env.Height
	if h.searching() {
		height--
	}
	h.lines = lines(env, h.field.Value())
	h.offset = screen.Clamp(h.offset, 0, len(h.lines)-height)
	return nil
}

// Update takes the wheel.
func (h *Model) Update(_ screen.Env, msg tea.Msg) screen.Request {
	if lines, ok := msg.(screen.Wheel); ok {
		h.offset += int(lines)
	}
	return nil
}

// Keys scroll, search and close.
func (h *Model) Keys(env screen.Env) (keys []screen.Key) {
	scroll := func(lines int) { h.offset += lines }
	setTyping := func(on bool) func() screen.Request { return func() screen.Request { h.typing = on; return nil } }
	showAll := func() screen.Request { h.typing = false; h.field.Replace(""); return nil }
	back := screen.Key{Action: screen.Back, Hint: "close", Rank: screen.Exit, Do: screen.Ask(screen.Pop{})}
	if h.searching() {
		back.Hint, back.Do = "show all", showAll
	}
	if h.typing {
		back.Action = screen.Fixed("esc")
		keys = append(screen.TypingMoves(env.Height, func(lines int) screen.Request { scroll(lines); return nil }),
			screen.Key{Action: screen.Fixed("enter"), Hint: "accept", Do: setTyping(false)}, back)
	} else {
		keys = append(screen.Moves(env.Height, "scroll", scroll), screen.Key{Action: screen.Search, Hint: "search the help", Do: setTyping(true)}, back)
		for _, action := range []screen.Action{screen.Help, screen.Quit, screen.Enter} {
			keys = append(keys, screen.Key{Action: action, Do: screen.Ask(screen.Pop{})})
		}
	}
	for i := range keys {
		keys[i].Eager = true
	}
	return keys
}

// View draws any search, and the lines from the offset on.
func (h *Model) View(env screen.Env) []string {
	if !h.searching() {
		return h.lines[h.offset:]
	}
	const lead = " Find in the help: "
	return append([]string{env.Theme.Accent.On(lead) + h.field.Line(env.Theme, env.Width-len(lead))}, h.lines[h.offset:]...)
}
