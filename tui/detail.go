package tui

import (
	"context"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

type tab int

const (
	aboutTab tab = iota
	commitsTab
	filesTab
	diffTab
	tabCount
)

// pager is a window on some lines.
type pager struct{ offset, length, height int }

func (p *pager) move(lines int) { p.offset = clamp(p.offset+lines, 0, p.length-p.height) }

// detail is the pane that shows one merge.
type detail struct {
	pager
	job      job
	renderer *renderer
	tab      tab
	raw      bool
	// barHeight is that of the tabs and the gap under them.
	barHeight int

	// asked is what is on show, or being rendered; page is the last answer to it.
	asked request
	query query.Query
	page  page
	// mark is the line that the last jump went to, which may be below the top near the end.
	mark int
}

// request is all that a page depends on. A history stands for its query too:
// each search has its own copy.
type request struct {
	history *model.History
	row     model.Row
	tab     tab
	raw     bool
	width   int
	theme   *theme
}

func (r request) merge() *model.Merge { return &r.history.Merges[r.row] }

// show starts rendering if anything that the page depends on has changed.
func (d *detail) show(h *model.History, row model.Row, q query.Query, t *theme, l layout) tea.Cmd {
	d.barHeight = min(2, l.body/4)
	d.height = max(1, l.body-d.barHeight)
	want := request{h, row, d.tab, d.raw, max(1, l.detail-2), t}
	if row == model.NoRow || l.detail == 0 {
		want = request{}
	}
	if want == d.asked {
		return nil
	}
	old := d.asked
	if d.asked, d.query = want, q; want.history == nil {
		d.job.stop()
		return nil
	}
	// The old page stays up while the same one is rendered anew, so nothing flickers.
	if old.history == nil || old.merge().ID() != want.merge().ID() || old.tab != want.tab || old.raw != want.raw {
		d.page, d.offset, d.length, d.mark = page{lines: heading(want)}, 0, 0, -1
	}
	renderer := d.renderer
	return d.job.start(func(ctx context.Context, send func(tea.Msg)) {
		renderer.render(ctx, want, func(p page) {
			for i := 0; q.HasWords() && i < len(p.lines) && ctx.Err() == nil; i++ {
				if q.InText(ansi.Strip(p.lines[i])) != nil {
					p.matches = append(p.matches, i)
				}
			}
			send(p)
		})
	})
}

func (d *detail) pageArrived(p page) {
	d.page, d.length = p, len(p.lines)
	d.move(0)
}

// act returns a message if there is something to say.
func (d *detail) act(act action) string {
	switch act {
	case nextTab:
		d.tab = (d.tab + 1) % tabCount
	case previousTab:
		d.tab = (d.tab + tabCount - 1) % tabCount
	case toggleRaw:
		d.tab, d.raw = aboutTab, d.tab != aboutTab || !d.raw
	case nextMatch, prevMatch:
		return d.jump(d.page.matches, act == nextMatch, "match")
	case nextFile, previousFile:
		if d.tab == diffTab {
			return d.jump(d.page.files, act == nextFile, "file")
		}
		d.tab = diffTab
	}
	return ""
}

// jump goes to the next or previous of some lines, wrapping round at the ends.
func (d *detail) jump(lines []int, forward bool, what string) string {
	if len(lines) == 0 {
		return "No " + what + " here"
	}
	from := d.mark
	if from < d.offset || from >= d.offset+d.height {
		from = d.offset
	}
	i, exact := slices.BinarySearch(lines, from)
	if !forward {
		i += len(lines) - 1
	} else if exact {
		i++
	}
	i %= len(lines)
	d.mark = lines[i]
	d.move(d.mark - d.offset)
	return what + " " + strconv.Itoa(i+1) + " of " + strconv.Itoa(len(lines))
}

func (d *detail) tabNames() []string {
	h, m := d.asked.history, d.asked.merge()
	names := []string{"About", "Commits " + text.Number(len(m.Commits)), "Files", "Diff"}
	if d.raw {
		names[aboutTab] = "Raw"
	}
	if paths := h.PathsOf(d.asked.row); paths != nil {
		names[filesTab] += " " + text.Number(len(paths))
	}
	return names
}

func (d *detail) clickTab(x int) {
	if d.asked.history == nil {
		return
	}
	for i, name := range d.tabNames() {
		if x -= len(name) + 2; x < 0 {
			d.tab = tab(i)
			return
		}
	}
}

func (d *detail) view(t *theme, width int) []string {
	if d.asked.history == nil {
		return nil
	}
	var bar strings.Builder
	for i, name := range d.tabNames() {
		switch {
		case tab(i) != d.tab:
			bar.WriteString(" " + t.subtle.on(name) + " ")
		case t.activeTab == "":
			bar.WriteString("[" + name + "]")
		default:
			bar.WriteString(" " + t.activeTab.on(name) + " ")
		}
	}
	position := ""
	if d.length > d.height {
		position = t.subtle.on(strconv.Itoa(100*min(d.offset+d.height, d.length)/d.length) + "% ")
	}
	lines := []string{cells.Spread(bar.String(), position, width), ""}[:d.barHeight]
	for i := d.offset; i < min(len(d.page.lines), d.offset+d.height); i++ {
		line := d.page.lines[i]
		if _, matches := slices.BinarySearch(d.page.matches, i); matches {
			line = highlightStyled(t, line, d.query)
		}
		lines = append(lines, " "+line)
	}
	return lines
}

// highlightStyled marks the query's words in a line that has styles already.
func highlightStyled(t *theme, line string, q query.Query) string {
	plain := ansi.Strip(line)
	var out strings.Builder
	done := 0
	for _, span := range q.InText(plain) {
		from := cells.Width(plain[:span.From])
		out.WriteString(ansi.Cut(line, done, from) + t.match.on(plain[span.From:span.To]))
		done = cells.Width(plain[:span.To])
	}
	return out.String() + ansi.TruncateLeft(line, done, "")
}
