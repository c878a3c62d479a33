package code

import (
	"regexp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/field"
	"mergelog/tui/internal/screen"
)

// Matcher finds what is sought in a line as it is shown. It is safe for concurrent use.
type Matcher func(shown string) []query.Span

var spaces = text.Pattern(`\s+`)

// matcher takes any white space for any other, since tabs are not shown as such.
func matcher(flags string, texts ...string) Matcher {
	for i, s := range texts {
		texts[i] = spaces().ReplaceAllString(regexp.QuoteMeta(text.Safe(s)), ` +`)
	}
	pattern := regexp.MustCompile(flags + strings.Join(texts, "|"))
	return func(shown string) (found []query.Span) {
		for _, at := range pattern.FindAllStringIndex(shown, -1) {
			found = append(found, query.Span{From: at[0], To: at[1]})
		}
		return found
	}
}

// Finder is the search within a screen.
type Finder struct {
	field  field.Field
	typing bool
	typed  Matcher
}

// Matcher finds what was typed, or else the query's code: texts, or else its words. It is nil if there are none.
func (f *Finder) Matcher(q query.Query) Matcher {
	switch texts := q.Code(); {
	case f.typed != nil:
		return f.typed
	case texts != nil:
		return matcher("", texts...)
	case q.HasWords():
		return q.InText
	}
	return nil
}

// Typing reports whether the text is being edited.
func (f *Finder) Typing() bool { return f.typing }

// Blur ends the typing, and keeps the text.
func (f *Finder) Blur() { f.typing = false }

// Type edits the text. Case counts only if it has a capital.
func (f *Finder) Type(_ screen.Env, key tea.KeyMsg) screen.Request {
	f.field.Press(key)
	switch s := f.field.Value(); {
	case s == "":
		f.typed = nil
	case s == strings.ToLower(s):
		f.typed = matcher("(?i)", s)
	default:
		f.typed = matcher("", s)
	}
	return nil
}

// Keys start a search and step through its matches. While it is typed they are the only ones that a screen should offer.
func (f *Finder) Keys(env screen.Env, next func(direction int) screen.Request) []screen.Key {
	step := func(direction int) func() screen.Request {
		return func() screen.Request {
			f.typing = false
			if f.Matcher(env.Query) == nil {
				return screen.Say("Nothing to look for; " + env.Keymap.First(screen.Search) + " searches here")
			}
			return next(direction)
		}
	}
	if f.typing {
		return []screen.Key{
			{Action: screen.Fixed("enter"), Hint: "find", Do: step(1)},
			{Action: screen.Fixed("esc"), Hint: "cancel", Eager: true, Do: func() screen.Request { *f = Finder{}; return nil }},
		}
	}
	keys := []screen.Key{{Action: screen.NextMatch, Do: step(1)}, {Action: screen.PrevMatch, Do: step(-1)}}
	if !env.Focused {
		return keys
	}
	if f.Matcher(env.Query) != nil {
		keys[0].Hint = "next match"
	}
	return append(keys, screen.Key{Action: screen.Search, Hint: "find", Eager: true, Do: func() screen.Request {
		*f = Finder{field: field.New(""), typing: true}
		return nil
	}})
}

// Over puts the field, while it is typed in, on the last of a pane's lines.
func (f *Finder) Over(env screen.Env, lines []string) []string {
	if !f.typing || env.Height < 1 {
		return lines
	}
	const lead = " find "
	lines = append(lines, make([]string, max(0, env.Height-len(lines)))...)
	lines[env.Height-1] = env.Theme.Accent.On(lead) + f.field.Line(env.Theme, env.Width-len(lead))
	return lines
}
