// Package picker is the screen that narrows some options by typing, and picks among them.
package picker

import (
	"context"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"mergelog/model"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/field"
	"mergelog/tui/internal/screen"
)

// choice says what a picker offers, and what picking does.
type choice struct {
	title string
	// empty explains a picker with nothing to offer.
	empty string
	// several lets tab mark more than one; ranges lets it start an A..B or an A...B.
	several, ranges bool
	// offer runs as a job, and again for each new history if counted is set.
	offer   func(context.Context, screen.Env) ([]Option, error)
	counted bool
	pick    func(env screen.Env, values []string) screen.Request
}

// Option is one line to pick.
type Option struct{ Label, Value, Note string }

type offered struct {
	options []Option
	err     error
}

// Model is a fuzzy list of options.
type Model struct {
	choice
	field          field.Field
	options, shown []Option
	marked         []string
	cursor         int
	// asked is true once the options have been asked for, of that history; ready once they have come.
	asked, ready bool
	history      *model.History
}

func (c choice) open() screen.Request {
	return screen.Push{Screen: &Model{choice: c, field: field.New("")}}
}

// Pane is the list's.
func (*Model) Pane() screen.Pane { return screen.Left }

// Sync asks for the options.
func (p *Model) Sync(env screen.Env) screen.Request {
	if p.counted && env.History == p.history || !p.counted && p.asked {
		return nil
	}
	p.asked, p.history = true, env.History
	offer := p.offer
	return screen.Start(func(ctx context.Context, send func(tea.Msg)) {
		options, err := offer(ctx, env)
		send(offered{options, err})
	})
}

// Update takes the options, and the wheel.
func (p *Model) Update(_ screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case screen.Wheel:
		p.move(int(msg))
	case offered:
		was := p.current()
		p.options, p.ready = msg.options, true
		p.narrow()
		if p.cursor > 0 {
			p.cursor = max(0, slices.IndexFunc(p.shown, func(o Option) bool { return o.Value == was }))
		}
		if msg.err != nil {
			return screen.Warn(msg.err.Error())
		}
	}
	return nil
}

// Keys are fixed, since any letter is text here.
func (p *Model) Keys(env screen.Env) []screen.Key {
	mark := ""
	if p.several {
		mark = "mark (" + strconv.Itoa(len(p.marked)) + ")"
	} else if p.ranges {
		mark = p.nextDots()
	}
	return slices.Concat(
		// No key has this name; the record is here for its hint.
		[]screen.Key{{Action: screen.Fixed("type"), Hint: "to narrow"}},
		screen.TypingMoves(env.Height, func(lines int) screen.Request { p.move(lines); return nil }),
		[]screen.Key{
			{Action: screen.Fixed("tab"), Hint: mark, Do: func() screen.Request { p.mark(); return nil }},
			{Action: screen.Fixed("enter"), Hint: "pick", Rank: screen.Exit, Do: func() screen.Request { return p.accept(env) }},
			{Action: screen.Fixed("esc"), Hint: "cancel", Rank: screen.Exit, Eager: true, Do: screen.Ask(screen.Pop{})},
		})
}

// Type narrows the options.
func (p *Model) Type(_ screen.Env, key tea.KeyMsg) screen.Request {
	if p.field.Press(key) {
		p.cursor = 0
		p.narrow()
	}
	return nil
}

// typed splits the field into the "A.." of a range, if any, and the text that narrows the options.
func (p *Model) typed() (stem, pattern string) {
	pattern = strings.TrimSpace(p.field.Value())
	if dots := strings.Index(pattern, ".."); p.ranges && dots >= 0 {
		end := strings.TrimPrefix(pattern[dots+2:], ".")
		return pattern[:len(pattern)-len(end)], end
	}
	return "", pattern
}

// awaitsEnd reports whether the field holds the start of a range, and nothing has been chosen for its end.
func (p *Model) awaitsEnd() bool {
	stem, pattern := p.typed()
	return stem != "" && pattern == "" && p.cursor == 0
}

// nextDots says which kind of range tab would make.
func (p *Model) nextDots() string {
	if stem, _ := p.typed(); p.awaitsEnd() && !strings.HasSuffix(stem, "...") {
		return "compare A...B"
	}
	return "start A..B"
}

func (p *Model) current() string {
	if p.cursor >= len(p.shown) {
		return ""
	}
	return p.shown[p.cursor].Value
}

// narrow ranks the exact name first, then prefixes, substrings and fuzzy matches, each in the order offered.
func (p *Model) narrow() {
	_, pattern := p.typed()
	pattern = strings.ReplaceAll(text.Fold(pattern), " ", "-")
	var tiers [4][]Option
	for _, o := range p.options {
		switch label := strings.ReplaceAll(text.Fold(o.Label), " ", "-"); {
		case label == pattern:
			tiers[0] = append(tiers[0], o)
		case strings.HasPrefix(label, pattern):
			tiers[1] = append(tiers[1], o)
		case strings.Contains(label, pattern):
			tiers[2] = append(tiers[2], o)
		case len(fuzzy.FindNoSort(pattern, []string{label})) > 0:
			tiers[3] = append(tiers[3], o)
		}
	}
	p.shown = slices.Concat(tiers[:]...)
}

func (p *Model) move(lines int) { p.cursor = screen.Clamp(p.cursor+lines, 0, len(p.shown)-1) }

func (p *Model) mark() {
	value := p.current()
	switch stem, pattern := p.typed(); {
	case value == "":
	case p.awaitsEnd() && strings.HasSuffix(stem, "..."):
		p.field.Replace(strings.TrimSuffix(stem, "."))
	case p.awaitsEnd():
		p.field.Replace(stem + ".")
	case p.ranges:
		if stem == "" {
			value += ".."
		}
		p.field.Replace(stem + value)
		p.cursor = 0
	case !p.several:
	case slices.Contains(p.marked, value):
		p.marked = slices.DeleteFunc(p.marked, func(v string) bool { return v == value })
	case pattern == "":
		p.marked = append(p.marked, value)
		p.move(1)
	default:
		// The field is cleared for the next name.
		p.marked, p.cursor = append(p.marked, value), 0
		p.field.Replace("")
	}
	p.narrow()
}

func (p *Model) accept(env screen.Env) screen.Request {
	stem, pattern := p.typed()
	values := p.marked
	switch {
	case len(values) > 0:
	case p.current() != "" && (stem == "" || pattern != ""):
		values = []string{stem + p.current()}
	case p.ranges && stem+pattern != "", p.several && pattern != "" && env.Loading:
		// Any revision will do for a range, and a label may yet arrive.
		values = []string{stem + pattern}
	default:
		return screen.Pop{}
	}
	return screen.All{screen.Pop{}, p.pick(env, values)}
}

// View draws the field, and the options around the cursor.
func (p *Model) View(env screen.Env) []string {
	t, width, height := env.Theme, env.Width, env.Height
	title := " " + p.title + " "
	lines := []string{t.Accent.On(title) + p.field.Line(t, width-cells.Width(title))}
	if len(p.shown) == 0 {
		message := p.empty
		switch {
		case !p.ready || env.Loading:
			message = "Still reading the history…"
		case p.ranges:
			message = "No ref matches; enter tries it as a revision."
		case len(p.options) > 0:
			message = "Nothing matches what you typed."
		}
		return append(lines, t.Subtle.Paragraph(message, width)...)
	}
	rows := max(1, height-1)
	top := screen.Clamp(p.cursor-rows/2, 0, len(p.shown)-rows)
	for i, o := range p.shown[top:min(len(p.shown), top+rows)] {
		mark := "  "
		if slices.Contains(p.marked, o.Value) {
			mark = t.Added.On("✓ ")
		}
		// A note stays near its label, however wide the pane.
		line := mark + text.Line(o.Label)
		if o.Note != "" {
			line = cells.Spread(line, t.Subtle.On(text.Line(o.Note)), min(width-2, max(40, cells.Width(line+o.Note)+2)))
		}
		lines = append(lines, t.ListLine(line, width, top+i == p.cursor, true))
	}
	return lines
}
