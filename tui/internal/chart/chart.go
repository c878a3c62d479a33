// Package chart is the screen that draws the results over time.
package chart

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/theme"
)

var activity = screen.Finding.Action("activity", "t", "Chart the results over time")

// Kind registers the chart.
var Kind = screen.Kind{Blank: &Model{}, Openers: func(screen.Env) []screen.Key {
	return []screen.Key{{Action: activity, Hint: "activity", Rank: screen.Spare, Do: screen.Ask(screen.Push{Screen: &Model{}})}}
}}

// Model is the chart, and the bar that is chosen.
type Model struct {
	chart
	of     *screen.Results
	cursor int
}

type chart struct {
	unit string
	bars []bar
	// leaders holds the top repositories, SIGs, areas and authors.
	leaders []leaders
}

type bar struct {
	// name is the period as shown, and since and until as a query writes it.
	name, since, until string
	count              int
}

type leaders struct {
	title   string
	tallies []query.Tally
}

// unit is a length of time that a bar can stand for.
type unit struct {
	name string
	// most is the most bars of this length worth drawing.
	most         int
	start        func(time.Time) time.Time
	months, days int
	layout       string
}

func day(year int, month time.Month, d int) time.Time {
	return time.Date(year, month, d, 0, 0, 0, 0, time.Local)
}

var units = []unit{
	{"day", 35, func(t time.Time) time.Time { return day(t.Date()) }, 0, 1, time.DateOnly},
	{"week", 30, func(t time.Time) time.Time { return day(t.Year(), t.Month(), t.Day()-(int(t.Weekday())+6)%7) }, 0, 7, time.DateOnly},
	{"month", 72, func(t time.Time) time.Time { return day(t.Year(), t.Month(), 1) }, 1, 0, "2006-01"},
	{"quarter", 72, func(t time.Time) time.Time { return day(t.Year(), t.Month()-(t.Month()-1)%3, 1) }, 3, 0, "2006-01"},
	{"year", 10000, func(t time.Time) time.Time { return day(t.Year(), 1, 1) }, 12, 0, "2006"},
}

// Pane is the whole window.
func (*Model) Pane() screen.Pane { return screen.Whole }

// Sync counts new results.
func (c *Model) Sync(env screen.Env) screen.Request {
	if c.of == env.Results {
		return nil
	}
	c.of = env.Results
	return screen.Start(func(_ context.Context, send func(tea.Msg)) { send(newChart(env.Results)) })
}

func newChart(r *screen.Results) (c chart) {
	if len(r.Items) == 0 {
		return c
	}
	times := make([]int64, len(r.Items))
	for i, item := range r.Items {
		times[i] = item.Merge().Time
	}
	slices.Sort(times)
	for _, u := range units {
		c = chart{unit: u.name}
		rest := times
		for start := u.start(time.Unix(times[0], 0)); len(rest) > 0 && len(c.bars) < u.most; {
			end := start.AddDate(0, u.months, u.days)
			n, _ := slices.BinarySearch(rest, end.Unix())
			b := bar{start.Format(u.layout), start.Format(u.layout), end.AddDate(0, 0, -1).Format(u.layout), n}
			if b.until != b.since {
				b.name += " to " + b.until
			}
			c.bars, rest, start = append(c.bars, b), rest[n:], end
		}
		if len(rest) == 0 {
			break
		}
	}
	for _, key := range []string{"repo", "sig", "area", "author"} {
		if tallies := query.Tallies(r.Items, key); len(tallies) > 0 && (key != "repo" || r.History.Workspace) {
			c.leaders = append(c.leaders, leaders{"Top " + strings.Replace(key, "sig", "SIG", 1) + "s", tallies})
		}
	}
	return c
}

func (c *chart) busiest() (best int) {
	for i, b := range c.bars {
		if b.count >= c.bars[best].count {
			best = i
		}
	}
	return best
}

// Update takes the counts, and the wheel.
func (c *Model) Update(_ screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case chart:
		c.chart, c.cursor = msg, msg.busiest()
	case screen.Wheel:
		c.move(int(msg) / screen.WheelLines)
	}
	return nil
}

func (c *Model) move(bars int) { c.cursor = screen.Clamp(c.cursor+bars, 0, len(c.bars)-1) }

// Keys choose a bar, and narrow the query to it.
func (c *Model) Keys(env screen.Env) []screen.Key {
	const barsInAPage = 12
	step := func(bars int) func() screen.Request { return func() screen.Request { c.move(bars); return nil } }
	back := screen.Ask(screen.Pop{})
	return append(screen.Moves(barsInAPage, "", c.move), []screen.Key{
		{Action: screen.PrevTab, Do: step(-1)},
		{Action: screen.NextTab, Do: step(1)},
		{Action: screen.Fixed("left"), Hint: "choose a period", Do: step(-1)},
		{Action: screen.Fixed("right"), Hint: "choose a period", Do: step(1)},
		{Action: screen.Enter, Hint: "narrow the query to it", Do: func() screen.Request { return c.narrow(env.Input) }},
		{Action: screen.Back, Hint: "back", Rank: screen.Exit, Eager: true, Do: back},
		{Action: activity, Eager: true, Do: back},
		{Action: screen.Quit, Eager: true, Do: back},
	}...)
}

func (c *Model) narrow(input string) screen.Request {
	if len(c.bars) == 0 {
		return nil
	}
	b := c.bars[c.cursor]
	return screen.All{screen.Home{}, screen.SetQuery(query.Replace(query.Replace(input, "since", b.since), "until", b.until))}
}

// View draws the bars around the chosen one, and the leaders under them.
func (c *Model) View(env screen.Env) []string {
	t, width, height := env.Theme, env.Width, env.Height
	if len(c.bars) == 0 {
		return t.Subtle.Paragraph("No merges to chart.", width)
	}
	peak := c.bars[c.busiest()]
	lines := []string{" " + t.Accent.On("Merges by "+c.unit) + t.Subtle.On(" · busiest "+peak.name+", with "+text.Number(peak.count))}
	listed := screen.Clamp((height-8)/2-1, 0, 10)
	rows := screen.Clamp(height-5-listed, 1, 16)

	const axis = 7
	step := screen.Clamp((width-axis-1)/len(c.bars), 1, 6)
	fits := max(1, (width-axis-1)/step)
	first := screen.Clamp(c.cursor-fits/2, 0, len(c.bars)-fits)
	shown := c.bars[first:min(len(c.bars), first+fits)]
	for row := rows - 1; row >= 0; row-- {
		line := cells.Spaces(axis)
		if row == rows-1 {
			line = t.Subtle.On(fmt.Sprintf("%*s ", axis-1, text.Number(peak.count)))
		}
		for i, b := range shown {
			eighths := screen.Clamp((b.count*rows*8+peak.count-1)/max(1, peak.count)-row*8, 0, 8)
			p := t.SIG
			if first+i == c.cursor {
				p = t.Match
			}
			line += p.On(strings.Repeat(string([]rune(" ▁▂▃▄▅▆▇█")[eighths]), max(1, step-1))) + cells.Spaces(min(1, step-1))
		}
		lines = append(lines, line)
	}
	lines = append(lines, cells.Spaces(axis)+t.Subtle.On(cells.Spread(shown[0].since, shown[len(shown)-1].until, max(22, len(shown)*step-1))))

	at, chosen := axis+(c.cursor-first)*step+(step-1)/2, c.bars[c.cursor]
	pointer := "▲ " + chosen.name + ": " + text.Count(chosen.count, "merge")
	if at+cells.Width(pointer) > width {
		pointer = pointer[len("▲ "):] + " ▲"
		at -= cells.Width(pointer) - 1
	}
	lines = append(lines, cells.Spaces(at)+t.Match.On(pointer), "")
	return append(lines, c.leaderLines(t, width, listed)...)
}

func (c *chart) leaderLines(t *theme.Theme, width, listed int) []string {
	lines := make([]string, listed+1)
	column := min(36, width/max(1, len(c.leaders)))
	for _, l := range c.leaders {
		lines[0] += cells.Fit(" "+t.Accent.On(l.title), column)
		for i := range listed {
			entry := ""
			if i < len(l.tallies) {
				entry = cells.Spread(" "+text.Line(l.tallies[i].Name), t.Subtle.On(text.Number(l.tallies[i].Count)), column-2)
			}
			lines[i+1] += cells.Fit(entry, column)
		}
	}
	return lines
}
