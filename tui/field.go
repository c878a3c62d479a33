package tui

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// field is one line of text being edited.
type field struct{ textinput.Model }

func newField() field {
	input := textinput.New()
	input.CharLimit = query.MaxLength + 1
	// A blinking cursor would wake an idle browser, and ctrl+v would start a program.
	input.Cursor.SetMode(cursor.CursorStatic)
	input.KeyMap.Paste.SetEnabled(false)
	input.Focus()
	return field{input}
}

// press reports whether the key changed the text.
func (f *field) press(key tea.KeyMsg) bool {
	before := f.Value()
	// Bubbles would take the letters "end" or "home", arriving together, for those keys.
	key.Paste = key.Paste || len(key.Runes) > 1
	f.Model, _ = f.Update(key)
	return f.Value() != before
}

func (f *field) replace(s string) {
	f.SetValue(s)
	f.CursorEnd()
}

// view keeps the cursor in sight. It is a glyph, so that it shows without colour.
func (f *field) view(t *theme, width int) string {
	runes := []rune(text.Line(f.Value()))
	at := min(f.Position(), len(runes))
	before := runes[clamp(at-width, 0, at):at]
	for len(before) > 0 && cells.Width(string(before)) >= width {
		before = before[1:]
	}
	return cells.Cut(string(before)+t.accent.on("▏")+string(runes[at:]), width)
}
