package tui

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/query"
)

// search is the query and how it is run.
type search struct {
	job    job
	engine query.Engine
	field  field
	// query is the last text that parsed, and problem says why the present text does not.
	query   query.Query
	problem error

	noInfer, byDate bool
	// pending is true from asking until the answer, which will move the cursor as cursor says.
	pending bool
	cursor  cursorRule

	// stem and endings are the completions on offer; next is the one that tab takes.
	stem    string
	endings []string
	next    int
}

// cursorRule says where the cursor goes when results arrive.
type cursorRule bool

const (
	stayPut cursorRule = false
	toBest  cursorRule = true
)

// results are a search's answer, with all that the list needs to show it.
type results struct {
	query.Result
	history *model.History
	query   query.Query
	// tags are the releases that are rows of the range, newest first.
	tags []tagMark
}

type tagMark struct {
	row  model.Row
	name string
}

func (s *search) set(input string) {
	s.field.replace(input)
	s.parse()
}

func (s *search) parse() {
	var q query.Query
	if q, s.problem = query.Parse(s.field.Value(), time.Now()); s.problem == nil {
		s.query = q
	}
}

// edit readies the field for one more term.
func (s *search) edit() {
	if input := strings.TrimSpace(s.field.Value()); input != "" && s.problem == nil {
		s.field.replace(input + " ")
	}
	s.endings = nil
}

// history is the newest snapshot, as the user has chosen to see it.
func (a *app) history() *model.History {
	if a.loading.history == nil {
		return nil
	}
	h := *a.loading.history
	h.NoInfer = a.search.noInfer
	return &h
}

func (a *app) runSearch(cursor cursorRule) tea.Cmd {
	s, h := &a.search, a.history()
	s.pending, s.cursor = true, s.cursor || cursor
	if h == nil {
		return nil
	}
	engine, q, byDate, tags := &s.engine, s.query, s.byDate, a.loading.tags
	return s.job.start(func(ctx context.Context, send func(tea.Msg)) {
		if result, err := engine.Search(ctx, h, q, byDate); err == nil {
			send(results{Result: result, history: h, query: q, tags: tags()})
		}
	})
}

func tagMarks(h *model.History) []tagMark {
	names := make(map[model.CommitID]string, len(h.Releases))
	for _, tag := range h.Releases {
		id := h.Graph.Find(tag.Commit)
		names[id] = strings.TrimPrefix(names[id]+", "+tag.Name, ", ")
	}
	var marks []tagMark
	for _, row := range h.Rows {
		if name, ok := names[h.Merges[row].Commit]; ok {
			marks = append(marks, tagMark{row, name})
			delete(names, h.Merges[row].Commit)
		}
	}
	return marks
}

func (a *app) resultsArrived(r results) tea.Cmd {
	a.list.show(r, a.search.cursor, a.layout.body)
	a.search.pending, a.search.cursor = false, stayPut
	switch a.focus {
	case onPicker:
		return a.fillPicker()
	case onActivity:
		return a.activity.draw(r)
	}
	return nil
}

// setQuery replaces the query from outside the field.
func (a *app) setQuery(input string) tea.Cmd {
	a.focus, a.trail = onList, nil
	a.search.set(input)
	return a.runSearch(toBest)
}

func (a *app) queryKey(key tea.KeyMsg) tea.Cmd {
	s := &a.search
	switch act, moves := typingMoves[keyName(key)]; {
	case moves:
		a.move(act)
		return nil
	case key.Type == tea.KeyEsc, key.Type == tea.KeyEnter && s.problem == nil:
		a.focus, s.endings = onList, nil
		return nil
	case key.Type == tea.KeyTab:
		s.complete(a.history())
	case s.field.press(key):
		s.endings = nil
	default:
		return nil
	}
	if s.parse(); s.problem != nil {
		return nil
	}
	return a.runSearch(toBest)
}

// complete takes the likeliest ending, and the next one on each further tab.
func (s *search) complete(h *model.History) {
	if len(s.endings) < 2 {
		start, endings := query.Complete(h, s.field.Value())
		s.stem, s.endings, s.next = s.field.Value()[:start], endings, 0
	}
	if len(s.endings) > 0 {
		s.field.replace(s.stem + s.endings[s.next%len(s.endings)])
		s.next++
	}
}
