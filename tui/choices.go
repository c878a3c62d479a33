package tui

import (
	"context"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/body"
	"mergelog/model/config"
	"mergelog/model/query"
	"mergelog/model/text"
)

var facets = map[string]struct{ title, empty string }{
	"sig": {"SIG", "No SIGs here. They come from /sig lines in messages, sig/ labels in OWNERS files, and rules in " +
		".mergelog.yaml, and are never made up. Try areas instead."},
	"area":   {"Area", "No areas here. They come from messages, OWNERS files, title prefixes and directories."},
	"kind":   {"Kind", "No kinds here. They come from /kind lines, and from titles such as \"fix: …\"."},
	"author": {"Author", "No merges here, so no authors."},
}

// facetPicker counts among the merges that the rest of the query matches, so
// each count is what picking it will show.
func facetPicker(key string) choice {
	return choice{
		title: facets[key].title, empty: facets[key].empty, several: true,
		offer: func(a *app) func(context.Context) ([]option, error) {
			h, engine, q := a.history(), &a.search.engine, a.search.query.Without(key)
			if h == nil {
				return nil
			}
			return func(ctx context.Context) (options []option, err error) {
				result, err := engine.Search(ctx, h, q, true)
				for _, t := range query.Tallies(h, result.Rows, key) {
					options = append(options, option{t.Name, t.Name, text.Number(t.Count)})
				}
				return options, err
			}
		},
		pick: func(a *app, values []string) tea.Cmd {
			return a.setQuery(query.Replace(a.search.field.Value(), key, values...))
		},
	}
}

func fixed(options []option) func(*app) func(context.Context) ([]option, error) {
	return func(*app) func(context.Context) ([]option, error) {
		return func(context.Context) ([]option, error) { return options, nil }
	}
}

func savedPicker(saved []config.SavedQuery) choice {
	var options []option
	for _, s := range saved {
		options = append(options, option{s.Name, s.Query, s.Query})
	}
	return choice{
		title: "Saved query", offer: fixed(options),
		empty: "No saved queries. Add them to mergelog/config.yaml in your config directory:\n\nqueries:\n  node bugs: sig:node kind:bug",
		pick:  func(a *app, values []string) tea.Cmd { return a.setQuery(values[0]) },
	}
}

func rangePicker(source Source) choice {
	return choice{
		title: "Branch or range", ranges: true,
		offer: func(*app) func(context.Context) ([]option, error) {
			return func(context.Context) ([]option, error) {
				refs, err := source.Refs()
				options := []option{{label: "HEAD", value: "HEAD"}}
				for _, ref := range refs {
					options = append(options, option{label: ref, value: ref})
				}
				return options, err
			}
		},
		pick: func(a *app, values []string) tea.Cmd {
			if a.focus = onList; values[0] == "HEAD" {
				return a.load("")
			}
			return a.load(values[0])
		},
	}
}

// linksFrom lists the merges that one leads to: its links, its batch, and those it mentions.
func linksFrom(h *model.History, row model.Row) (options []option) {
	from := &h.Merges[row]
	add := func(how string, to model.Row) {
		if to == row || to == model.NoRow {
			return
		}
		m := &h.Merges[to]
		if !slices.ContainsFunc(options, func(o option) bool { return o.value == m.ID() }) {
			options = append(options, option{label: how + " " + h.Describe(from, model.Link{Row: to}) + "  " + m.Title, value: m.ID()})
		}
	}
	for _, link := range from.Links {
		add(link.Relation.String(), link.Row)
	}
	if batch := h.BatchOf(row); batch != nil {
		for _, member := range batch.Members {
			add("in a batch with", member)
		}
	}
	mentioned := from.Title + "\n" + body.Searchable(from.Body)
	for _, c := range h.StandIns(from) {
		mentioned += "\n" + c.Message
	}
	numbers := body.Mentions(mentioned)
	for other := range h.Merges {
		if n := h.Merges[other].Number; n != 0 && slices.Contains(numbers, n) {
			add("mentions", model.Row(other))
		}
	}
	return options
}

// follow goes straight to a merge's only link, and asks if it has several.
func (a *app) follow(h *model.History, row model.Row) tea.Cmd {
	visit := func(a *app, ids []string) tea.Cmd {
		if len(a.trail) == 0 {
			a.trailStart = a.focus
		}
		a.focus, a.trail, a.list.settled = onDetail, append(a.trail, ids[0]), true
		return nil
	}
	switch options := linksFrom(h, row); len(options) {
	case 0:
		a.say(h.Merges[row].Ref() + " links to no merge in this history")
		return nil
	case 1:
		return visit(a, []string{options[0].value})
	default:
		return a.openPicker(choice{title: "Follow one of " + strconv.Itoa(len(options)), offer: fixed(options), pick: visit})
	}
}

func (a *app) leaveLink() {
	switch len(a.trail) {
	case 0:
		a.focus = onList
	case 1:
		a.focus, a.trail = a.trailStart, nil
	default:
		a.trail = a.trail[:len(a.trail)-1]
	}
}
