package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// activity is the chart of results over time.
type activity struct {
	job job
	chart
	cursor int
}

type chart struct {
	unit string
	bars []bar
	// leaders holds the top SIGs, areas and authors.
	leaders []leaders
}

type bar struct {
	// name is the period as shown, and since and until as a query writes it.
	name, since, until string
	count              int
}

type leaders struct {
	title   string
	tallies []model.Tally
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

func (c *activity) draw(r results) tea.Cmd {
	return c.job.start(func(_ context.Context, send func(tea.Msg)) { send(newChart(r)) })
}

func newChart(r results) (c chart) {
	if len(r.Rows) == 0 {
		return c
	}
	times := make([]int64, len(r.Rows))
	for i, row := range r.Rows {
		times[i] = r.history.Merges[row].Time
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
	for _, key := range []string{"sig", "area", "author"} {
		if tallies := query.Tallies(r.history, r.Rows, key); len(tallies) > 0 {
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

func (c *activity) chartArrived(fresh chart) { c.chart, c.cursor = fresh, fresh.busiest() }

func (c *activity) move(bars int) { c.cursor = clamp(c.cursor+bars, 0, len(c.bars)-1) }

func (a *app) activityKey(act action) tea.Cmd {
	c := &a.activity
	switch act {
	case nextTab:
		c.move(1)
	case previousTab:
		c.move(-1)
	case read:
		if len(c.bars) > 0 {
			b := c.bars[c.cursor]
			c.chart = chart{}
			return a.setQuery(query.Replace(query.Replace(a.search.field.Value(), "since", b.since), "until", b.until))
		}
	case stepBack, showActivity, quit:
		c.job.stop()
		a.focus, c.chart = a.under, chart{}
	default:
		bars, _ := act.distance(12)
		c.move(bars)
	}
	return nil
}

func (c *activity) view(t *theme, width, height int) []string {
	if len(c.bars) == 0 {
		return paragraph(t.subtle, "No merges to chart.", width)
	}
	peak := c.bars[c.busiest()]
	lines := []string{" " + t.accent.on("Merges by "+c.unit) + t.subtle.on(" · busiest "+peak.name+", with "+text.Number(peak.count))}
	listed := clamp((height-8)/2-1, 0, 10)
	rows := clamp(height-5-listed, 1, 16)

	const axis = 7
	step := clamp((width-axis-1)/len(c.bars), 1, 6)
	fits := max(1, (width-axis-1)/step)
	first := clamp(c.cursor-fits/2, 0, len(c.bars)-fits)
	shown := c.bars[first:min(len(c.bars), first+fits)]
	for row := rows - 1; row >= 0; row-- {
		line := cells.Spaces(axis)
		if row == rows-1 {
			line = t.subtle.on(fmt.Sprintf("%*s ", axis-1, text.Number(peak.count)))
		}
		for i, b := range shown {
			eighths := clamp((b.count*rows*8+peak.count-1)/max(1, peak.count)-row*8, 0, 8)
			p := t.sig
			if first+i == c.cursor {
				p = t.match
			}
			line += p.on(strings.Repeat(string([]rune(" ▁▂▃▄▅▆▇█")[eighths]), max(1, step-1))) + cells.Spaces(min(1, step-1))
		}
		lines = append(lines, line)
	}
	lines = append(lines, cells.Spaces(axis)+t.subtle.on(cells.Spread(shown[0].since, shown[len(shown)-1].until, max(22, len(shown)*step-1))))

	at, chosen := axis+(c.cursor-first)*step+(step-1)/2, c.bars[c.cursor]
	pointer := "▲ " + chosen.name + ": " + text.Count(chosen.count, "merge")
	if at+cells.Width(pointer) > width {
		pointer = pointer[len("▲ "):] + " ▲"
		at -= cells.Width(pointer) - 1
	}
	lines = append(lines, cells.Spaces(at)+t.match.on(pointer), "")
	return append(lines, c.leaderLines(t, width, listed)...)
}

func (c *chart) leaderLines(t *theme, width, listed int) []string {
	lines := make([]string, listed+1)
	column := min(36, width/max(1, len(c.leaders)))
	for _, l := range c.leaders {
		lines[0] += cells.Fit(" "+t.accent.on(l.title), column)
		for i := range listed {
			entry := ""
			if i < len(l.tallies) {
				entry = cells.Spread(" "+text.Line(l.tallies[i].Name), t.subtle.on(text.Number(l.tallies[i].Count)), column-2)
			}
			lines[i+1] += cells.Fit(entry, column)
		}
	}
	return lines
}
