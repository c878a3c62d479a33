package reader

import (
	"slices"
	"strconv"

	"mergelog/model"
	"mergelog/model/body"
	"mergelog/model/describe"
	"mergelog/tui/internal/emoji"
	"mergelog/tui/internal/picker"
	"mergelog/tui/internal/screen"
)

// link is a merge that another leads to, and how.
type link struct {
	to    model.Item
	label string
}

// linksFrom lists the merges that one leads to: its links, its batch, and those it mentions.
func linksFrom(item model.Item) (links []link) {
	h, from := item.Snapshot, item.Merge()
	add := func(how string, row model.Row) {
		to := item.At(row)
		if to.IsZero() || to == item || slices.ContainsFunc(links, func(l link) bool { return l.to == to }) {
			return
		}
		links = append(links, link{to, how + " " + describe.Link(item, model.Link{Row: row}) + "  " + emoji.Expand(to.Merge().Title)})
	}
	for _, link := range from.Links {
		add(link.Relation.String(), link.Row)
	}
	for _, row := range describe.Siblings(item) {
		add("same change as", row)
	}
	if batch := item.Batch(); batch != nil {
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
	return links
}

// follow goes straight to a merge's only link, and asks if it has several.
func follow(item model.Item) screen.Request {
	links := linksFrom(item)
	switch len(links) {
	case 0:
		return screen.Say(item.Merge().Ref() + " links to no merge in this history")
	case 1:
		return screen.Visit{Item: links[0].to}
	}
	options := make([]picker.Option, len(links))
	for i, l := range links {
		options[i] = picker.Option{Label: l.label}
	}
	return picker.OneOf("Follow one of "+strconv.Itoa(len(links)), "", options, func(i int) screen.Request { return screen.Visit{Item: links[i].to} })
}
