package tui

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// choice says what a picker offers, and what picking does.
type choice struct {
	title string
	// empty explains a picker with nothing to offer.
	empty string
	// several lets tab mark more than one; ranges lets it start an A..B.
	several, ranges bool
	// offer runs in Update and returns the part that may be slow, or nil if it is too early.
	offer func(*app) func(context.Context) ([]option, error)
	pick  func(a *app, values []string) tea.Cmd
}

type option struct{ label, value, note string }

type optionsMsg struct {
	options []option
	err     error
}

// picker is a fuzzy list of options.
type picker struct {
	choice
	job            job
	field          field
	options, shown []option
	marked         []string
	cursor         int
	// ready is false until the options have come. accepted is true if enter came first.
	ready, accepted bool
}

func (a *app) openPicker(c choice) tea.Cmd {
	a.picker.job.stop()
	a.picker = picker{choice: c, field: newField()}
	a.overlay(onPicker)
	return a.fillPicker()
}

func (a *app) fillPicker() tea.Cmd {
	find := a.picker.offer(a)
	if find == nil {
		return nil
	}
	return a.picker.job.start(func(ctx context.Context, send func(tea.Msg)) {
		options, err := find(ctx)
		send(optionsMsg{options, err})
	})
}

func (a *app) optionsArrived(msg optionsMsg) tea.Cmd {
	p := &a.picker
	if msg.err != nil {
		a.flash = flashMsg{msg.err.Error(), true}
	}
	was := p.current()
	p.options, p.ready = msg.options, true
	if p.narrow(); p.cursor > 0 {
		p.cursor = max(0, slices.IndexFunc(p.shown, func(o option) bool { return o.value == was }))
	}
	if p.accepted {
		return a.acceptPicker()
	}
	return nil
}

// typed splits the field into the "A.." of a range, if any, and the text that narrows the options.
func (p *picker) typed() (stem, pattern string) {
	pattern = strings.TrimSpace(p.field.Value())
	if dots := strings.Index(pattern, ".."); p.ranges && dots >= 0 {
		return pattern[:dots+2], pattern[dots+2:]
	}
	return "", pattern
}

func (p *picker) current() string {
	if p.cursor >= len(p.shown) {
		return ""
	}
	return p.shown[p.cursor].value
}

// narrow ranks the exact name first, then prefixes, substrings and fuzzy matches, each in the order offered.
func (p *picker) narrow() {
	_, pattern := p.typed()
	pattern = strings.ReplaceAll(text.Fold(pattern), " ", "-")
	var tiers [4][]option
	for _, o := range p.options {
		switch label := strings.ReplaceAll(text.Fold(o.label), " ", "-"); {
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

func (p *picker) move(lines int) { p.cursor = clamp(p.cursor+lines, 0, len(p.shown)-1) }

func (a *app) pickerKey(key tea.KeyMsg) tea.Cmd {
	p := &a.picker
	switch act, moves := typingMoves[keyName(key)]; {
	case moves:
		lines, _ := act.distance(a.layout.body)
		p.move(lines)
	case key.Type == tea.KeyEsc:
		a.closePicker()
	case key.Type == tea.KeyEnter:
		return a.acceptPicker()
	case key.Type == tea.KeyTab:
		p.mark()
	case p.field.press(key):
		p.cursor = 0
		p.narrow()
	}
	return nil
}

func (p *picker) mark() {
	value := p.current()
	switch stem, pattern := p.typed(); {
	case value == "":
	case p.ranges:
		if stem == "" {
			value += ".."
		}
		p.field.replace(stem + value)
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
		p.field.replace("")
	}
	p.narrow()
}

func (a *app) closePicker() {
	a.picker.job.stop()
	a.focus = a.under
}

func (a *app) acceptPicker() tea.Cmd {
	p := &a.picker
	stem, pattern := p.typed()
	values := p.marked
	switch {
	case len(values) > 0:
	case !p.ready:
		p.accepted = true
		return nil
	case p.current() != "" && (stem == "" || pattern != ""):
		values = []string{stem + p.current()}
	case p.ranges && stem+pattern != "", p.several && pattern != "" && a.loading.busy:
		// Any revision will do for a range, and a label may yet arrive.
		values = []string{stem + pattern}
	}
	if a.closePicker(); values == nil {
		return nil
	}
	return p.pick(a, values)
}

func (p *picker) view(t *theme, width, height int, loading bool) []string {
	title := " " + p.title + " "
	lines := []string{t.accent.on(title) + p.field.view(t, width-cells.Width(title))}
	if len(p.shown) == 0 {
		message := p.empty
		switch {
		case !p.ready || loading:
			message = "Still reading the history…"
		case p.ranges:
			message = "No ref matches; enter tries it as a revision."
		case len(p.options) > 0:
			message = "Nothing matches what you typed."
		}
		return append(lines, paragraph(t.subtle, message, width)...)
	}
	rows := max(1, height-1)
	top := clamp(p.cursor-rows/2, 0, len(p.shown)-rows)
	for i, o := range p.shown[top:min(len(p.shown), top+rows)] {
		mark := "  "
		if slices.Contains(p.marked, o.value) {
			mark = t.added.on("✓ ")
		}
		// A note stays near its label, however wide the pane.
		line := mark + text.Line(o.label)
		if o.note != "" {
			line = cells.Spread(line, t.subtle.on(text.Line(o.note)), min(width-2, max(40, cells.Width(line+o.note)+2)))
		}
		lines = append(lines, t.listLine(line, width, top+i == p.cursor, true))
	}
	return lines
}
