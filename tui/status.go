package tui

import (
	"slices"
	"strconv"
	"strings"

	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// header names the history, and counts the results.
func (a *app) header() string {
	t, r := a.theme, &a.list.results
	left, count := " "+t.accent.on("mergelog"), ""
	if h := r.history; h != nil {
		left += "  " + t.bold.on(text.Line(h.Repo)) + "  " + text.Line(h.Range)
		total, noun := r.Merges, "merge"
		if r.OnlyCommits {
			total, noun = len(h.Rows), "commit"
		} else if r.query.ShowsDirect() {
			total, noun = len(h.Rows), "row"
		}
		if count = text.Count(total, noun); len(r.Rows) != total {
			count = text.Number(len(r.Rows)) + " of " + count
		}
	}
	aside := ""
	switch {
	case a.loading.busy && count == "":
		aside = t.warning.on(a.loading.progress.String() + "…")
	case a.loading.busy || r.history != nil && r.history.Partial:
		aside = t.warning.on(" so far · " + a.loading.progress.String() + "…")
	case r.OnlyCommits:
		aside = t.subtle.on(" · no merges in this history")
	case r.Hidden > 0 && cells.Width(left+count)+24 < a.layout.width:
		aside = t.subtle.on(" · " + text.Number(r.Hidden) + " direct hidden")
	}
	return cells.Spread(left, count+aside+" ", a.layout.width)
}

func (a *app) queryLine() string {
	t, s := a.theme, &a.search
	var modes []string
	if a.list.Ranked {
		modes = append(modes, "best first")
	}
	if s.noInfer {
		modes = append(modes, "no inference")
	}
	right := ""
	if modes != nil && a.layout.width >= 60 {
		right = t.subtle.on(strings.Join(modes, " · ") + " ")
	}
	line := t.accent.on(" / ") + text.Line(s.field.Value())
	if a.focus == onQuery {
		line = t.accent.on(" / ") + s.field.view(t, a.layout.width-4-cells.Width(right))
	} else if s.field.Value() == "" {
		line = t.subtle.on(" / words, a PR number, sig:, author:, path:, since:")
	}
	return cells.Spread(line, right, a.layout.width)
}

// noticeRule is the rule under the panes, which carries the first notice if there is one.
func (a *app) noticeRule(rule string) string {
	h := a.loading.history
	if h == nil || len(h.Notices) == 0 {
		return a.theme.rule.on(rule)
	}
	notice, more := " ! "+text.Line(h.Notices[0])+" ", ""
	if len(h.Notices) > 1 || cells.Width(notice) > a.layout.width {
		more = " (" + a.keys.first(showHelp) + " for more) "
	}
	notice = cells.Cut(cells.Cut(notice, a.layout.width-len(more))+more, a.layout.width)
	return a.theme.warning.on(notice) + a.theme.rule.on(strings.Repeat("─", a.layout.width-cells.Width(notice)))
}

// hint is a key and a word for what it does.
type hint struct{ key, does string }

// warning is what the footer has to say in place of its keys, if anything.
func (a *app) warning() string {
	switch s := &a.search; {
	case a.flash.warning:
		return a.flash.text
	case a.flash.text != "" || a.focus > onQuery || a.focus == onQuery && len(s.endings) > 1:
	case s.problem != nil:
		return s.problem.Error()
	case len(a.list.Hints) > 0 && len(a.list.items) > 0 && !a.loading.busy:
		return a.list.Hints[0]
	}
	return ""
}

// foot is the last two lines. A warning too long for one takes the rule's as well.
func (a *app) foot(rule string) (above, last string) {
	warning, width := text.Line(a.warning()), a.layout.width
	if warning == "" {
		return a.noticeRule(rule), cells.Cut(a.footer(), width)
	}
	line := func(s string) string { return cells.Cut(" "+a.theme.warning.on(s), width) }
	if first := cells.Wrap(warning, width-1)[0]; first != warning && a.layout.height >= minRuledHeight {
		return line(first), line(strings.TrimSpace(strings.TrimPrefix(warning, first)))
	}
	return a.noticeRule(rule), line(warning)
}

func (a *app) footer() string {
	t, s := a.theme, &a.search
	switch {
	case a.flash.text != "":
		return " " + text.Line(a.flash.text)
	case a.focus == onQuery && len(s.endings) > 1:
		at := (s.next - 1) % len(s.endings)
		rest := slices.Concat(s.endings[at+1:], s.endings[:at])
		return " " + t.accent.on(text.Line(s.endings[at])) + "  " + t.subtle.on(text.Line(strings.Join(rest[:min(len(rest), 30)], "  ")))
	}
	// The last two hints are the way out, so others are dropped first.
	hints := a.hints()
	for {
		line := ""
		for _, h := range hints {
			line += " " + t.bold.on(h.key) + " " + t.subtle.on(h.does) + " "
		}
		if cells.Width(line) <= a.layout.width || len(hints) <= 2 {
			return line
		}
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
}

func (a *app) hints() []hint {
	key := a.keys.first
	switch a.focus {
	case onQuery:
		return []hint{{"tab", "complete"}, {"↑↓", "move"}, {"ctrl+u", "clear"}, {"enter", "accept"}}
	case onPicker:
		hints := []hint{{"type", "to narrow"}, {"↑↓", "move"}}
		if a.picker.several {
			hints = append(hints, hint{"tab", "mark (" + strconv.Itoa(len(a.picker.marked)) + ")"})
		} else if a.picker.ranges {
			hints = append(hints, hint{"tab", "start A..B"})
		}
		return append(hints, hint{"enter", "pick"}, hint{"esc", "cancel"})
	case onActivity:
		return []hint{{"←→", "choose a period"}, {key(read), "narrow the query to it"}, {key(stepBack), "back"}}
	case onHelp:
		return []hint{{key(moveDown) + " " + key(moveUp), "scroll"}, {key(stepBack), "close"}}
	case onDetail:
		back, jump := hint{key(stepBack), "list"}, hint{key(toggleRaw), "raw"}
		if len(a.trail) > 0 {
			back = hint{key(leaveLink), "back"}
		}
		if a.detail.tab == diffTab {
			jump = hint{key(previousFile) + " " + key(nextFile), "files"}
		}
		return []hint{
			{key(previousTab) + " " + key(nextTab), "tabs"}, jump, {key(followLink), "follow"}, {key(openURL), "open"},
			{key(copyURL), "copy URL"}, {key(nextMatch), "next match"}, back, {key(showHelp), "help"},
		}
	}
	return []hint{
		{key(editQuery), "search"}, {key(pickSIG), "SIG"}, {key(pickArea), "area"}, {key(groupBatches), "batches"}, {key(read), "read"},
		{key(pickAuthor), "author"}, {key(pickRange), "range"}, {key(showActivity), "activity"}, {key(followLink), "follow"},
		{key(copyURL), "copy URL"}, {key(showHelp), "help"}, {key(quit), "quit"},
	}
}
