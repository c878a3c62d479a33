package reader

import (
	"slices"
	"strconv"

	"mergelog/model"
	"mergelog/model/body"
	"mergelog/tui/internal/emoji"
	"mergelog/tui/internal/picker"
	"mergelog/tui/internal/screen"
)

// linksFrom lists the merges that one leads to: its links, its batch, and those it mentions.
func linksFrom(h *model.Snapshot, row model.Row) (options []picker.Option) {
	from := &h.Merges[row]
	add := func(how string, to model.Row) {
		if to == row || to == model.NoRow {
			return
		}
		m := &h.Merges[to]
		if !slices.ContainsFunc(options, func(o picker.Option) bool { return o.Value == m.ID() }) {
			options = append(options, picker.Option{Label: how + " " + h.Describe(from, model.Link{Row: to}) + "  " + emoji.Expand(m.Title), Value: m.ID()})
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
func follow(h *model.Snapshot, row model.Row) screen.Request {
	switch options := linksFrom(h, row); len(options) {
	case 0:
		return screen.Say(h.Merges[row].Ref() + " links to no merge in this history")
	case 1:
		return screen.Visit{ID: options[0].Value}
	default:
		return picker.OneOf("Follow one of "+strconv.Itoa(len(options)), "", options, func(id string) screen.Request { return screen.Visit{ID: id} })
	}
}
