package tui

import (
	"context"
	"strings"
	"sync"

	"mergelog/model"
	"mergelog/model/body"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/markdown"
)

// page is a tab's content, ready to draw.
type page struct {
	lines []string
	// files and matches are the lines that keys jump to.
	files, matches []int
}

// renderer makes pages, away from Update, and remembers the slow parts.
type renderer struct {
	source Source

	mu     sync.Mutex
	bodies map[bodyKey][]string
	// change is the last whole diff, and changeOf its merge's ID.
	change   model.Change
	changeOf string
}

type bodyKey struct {
	source string
	width  int
	style  markdown.Style
}

const maxCachedBodies = 256

// render calls show with a page, or with several, each more complete than the last.
func (r *renderer) render(ctx context.Context, req request, show func(page)) {
	w := &pageWriter{request: req, page: page{lines: heading(req)}}
	switch m := req.merge(); {
	case req.tab == filesTab || req.tab == diffTab:
		r.renderChange(ctx, req, show)
		return
	case req.tab == commitsTab:
		w.commits()
	case req.raw:
		w.text("", strings.TrimRight(req.history.Graph.Commits[m.Commit].Message, "\n"))
	default:
		w.about(r.markdown(body.Clean(m.Body), req))
	}
	show(w.page)
}

func (r *renderer) markdown(source string, req request) []string {
	if source == "" {
		return nil
	}
	key := bodyKey{source, req.width, req.theme.markdown}
	r.mu.Lock()
	lines, cached := r.bodies[key]
	r.mu.Unlock()
	if cached {
		return lines
	}
	lines = markdown.Render(source, key.width, key.style)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bodies == nil || len(r.bodies) >= maxCachedBodies {
		r.bodies = map[bodyKey][]string{}
	}
	r.bodies[key] = lines
	return lines
}

// pageWriter adds text from the repository to a page, safely and within its width.
type pageWriter struct {
	request
	page
}

func (w *pageWriter) text(p paint, s string) {
	for _, line := range cells.Wrap(cells.ExpandTabs(text.Safe(s)), w.width) {
		w.lines = append(w.lines, p.on(line))
	}
}

// hanging writes styled text after a lead, and indents the lines that follow.
func (w *pageWriter) hanging(lead, styled string) {
	indent := min(cells.Width(lead), w.width/2)
	for _, line := range cells.Wrap(styled, w.width-cells.Width(lead)) {
		w.lines, lead = append(w.lines, lead+line), cells.Spaces(indent)
	}
}

func (w *pageWriter) gap() { w.lines = append(w.lines, "") }

// heading is quick, so it is on screen before the rest of the page has been made.
func heading(req request) []string {
	w, m, t := &pageWriter{request: req}, req.merge(), req.theme
	w.text(t.bold, text.Line(m.Title))
	w.hanging("", t.number.on(m.Ref())+t.subtle.on(" · ")+text.Line(m.Author)+t.subtle.on(" · "+m.Date()))
	w.gap()
	return w.lines
}

// about puts what ties the merge to others before its body, and the small print after.
func (w *pageWriter) about(rendered []string) {
	h, m, t := w.history, w.merge(), w.theme
	w.lines = w.lines[:len(w.lines)-1]
	var chips []string
	for _, l := range h.LabelsOf(w.row) {
		chips = append(chips, t.labelPaint(l).on(l.Mark()+text.Line(l.Name)))
	}
	if chips != nil {
		w.hanging("", strings.Join(chips, "  "))
	}
	var smallPrint []model.Fact
	for _, fact := range h.Facts(w.row) {
		switch fact.Name {
		case "author":
		case "merged", "branch", "url", "label", "fixes":
			smallPrint = append(smallPrint, fact)
		case model.RevertedBy.String():
			w.hanging("", t.warning.on(fact.Name+" "+text.Line(fact.Value)))
		default:
			w.hanging(t.subtle.on(fact.Name+" "), text.Line(fact.Value))
		}
	}
	w.gap()
	w.lines = append(w.lines, rendered...)
	if standIns := h.StandIns(m); standIns != nil {
		w.text(t.subtle, "No body is recorded; these are its commit messages.")
		for _, c := range standIns {
			w.gap()
			w.message(c)
		}
	} else if rendered == nil {
		w.text(t.subtle, "No description.")
	}
	w.gap()
	w.text(t.rule, strings.Repeat("─", w.width))
	for _, fact := range smallPrint {
		w.hanging(t.subtle.on(cells.Fit(fact.Name, 7)), t.subtle.on(text.Line(fact.Value)))
	}
}

func (w *pageWriter) message(c *model.Commit) {
	subject, rest, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	w.text(w.theme.bold, subject)
	if rest = strings.Trim(rest, "\n"); rest != "" {
		w.text("", rest)
	}
}

func (w *pageWriter) commits() {
	if len(w.merge().Commits) == 0 {
		w.text(w.theme.subtle, map[bool]string{true: "Still reading them…", false: "This clone has no commits that the merge brought in."}[w.history.Partial])
	}
	for _, id := range w.merge().Commits {
		c := &w.history.Graph.Commits[id]
		w.hanging(w.theme.number.on(c.Hash.Short())+" ", w.theme.subtle.on(text.Line(c.Author)+" · "+model.Date(c.Authored)))
		w.message(c)
		w.gap()
	}
}
