package notes

import (
	"cmp"
	"maps"
	"slices"

	"mergelog/model"
)

// Part is the notes of one release, or of the whole range.
type Part struct {
	// Release is the zero Tag for the whole range, and for what is not yet released.
	Release      model.Tag
	Sections     []Section
	Contributors []Contributor
}

// Section is the entries under one heading.
type Section struct {
	// Heading is plain text.
	Heading string
	Entries []Entry
}

// Entry is one item of a section's list.
type Entry struct {
	// Items are newest first. Those with one note share an entry, as do the bumps of one dependency.
	Items []model.Item
	// Markdown is a list item that ends in a line feed.
	Markdown string
}

// outline is what is published of some rows.
type outline struct {
	*model.Snapshot
	options Options
	// family is that of the labels that make the sections.
	family string
	parts  []Part

	cancelled        []model.Row
	listed, inferred int
}

// scope is the rows of one part.
type scope struct {
	release model.Tag
	// all are the range's, matching or not. Of the matches, the standing have not been
	// cancelled, and listed get an entry.
	all, matches, standing, listed []model.Row
}

func newOutline(h *model.Snapshot, matches []model.Row, options Options) *outline {
	o := &outline{Snapshot: h, options: options}
	scopes := o.scopes()
	var listed []model.Row
	for _, s := range scopes {
		o.choose(s, matches)
		listed = append(listed, s.listed...)
	}
	if o.listed, o.family = len(listed), options.Group; o.family == "" || o.family == ByRelease {
		o.family = bestFamily(h, listed)
	}
	firsts := firstMerges(h)
	for _, s := range scopes {
		if len(s.listed) > 0 {
			o.parts = append(o.parts, Part{s.release, o.sections(s), contributors(h, s, firsts)})
		}
	}
	return o
}

func (o *outline) scopes() []*scope {
	if o.options.Group != ByRelease {
		return []*scope{{all: o.Rows}}
	}
	scopes := []*scope{{}}
	named := map[string]*scope{"": scopes[0]}
	releases := o.options.Query.Scope(o.Snapshot)
	for _, tag := range slices.Backward(o.Releases) {
		named[tag.Name] = &scope{release: tag}
		scopes = append(scopes, named[tag.Name])
	}
	for _, row := range o.Rows {
		s := named[releases.First(row).Name]
		s.all = append(s.all, row)
	}
	return scopes
}

func (o *outline) choose(s *scope, matches []model.Row) {
	cancelled := cancel(o.Index, s.all)
	s.matches = slices.DeleteFunc(slices.Clone(s.all), func(row model.Row) bool { return !among(matches, row) })
	s.standing = slices.DeleteFunc(slices.Clone(s.matches), func(row model.Row) bool { return cancelled[row] })
	for _, row := range s.matches {
		switch note, urgent := o.noteOf(row, s); {
		case note == "" && !urgent && !o.options.Titles && !o.inChangelog(row):
		case cancelled[row]:
			o.cancelled = append(o.cancelled, row)
		case !repeats(&o.Merges[row], s.standing):
			s.listed = append(s.listed, row)
		}
	}
}

// inChangelog reports whether the project has published a merge, which it may have done under its title alone.
func (o *outline) inChangelog(row model.Row) bool {
	return slices.ContainsFunc(o.Labels[row], func(l model.Label) bool { return l.Source == model.FromChangelog })
}

// noteOf lets a second landing without a note speak with that of the first, which its revert has cancelled.
func (o *outline) noteOf(row model.Row, s *scope) (note string, urgent bool) {
	m := &o.Merges[row]
	note, urgent = m.Note, m.ActionRequired
	for _, link := range m.Links {
		if link.Relation == model.Relands && among(s.all, link.Row) {
			first := &o.Merges[link.Row]
			note, urgent = cmp.Or(note, first.Note), urgent || first.ActionRequired
		}
	}
	return note, urgent
}

func (o *outline) sections(s *scope) (sections []Section) {
	var urgent, bumps []model.Row
	groups := map[string][]model.Row{}
	// A changelog's entry for several merges is published once, where the first of them belongs.
	first := map[[2]string]model.Row{}
	for _, row := range s.listed {
		first[[2]string{o.Merges[row].NoteFrom, o.Merges[row].Note}] = row
	}
	for _, row := range s.listed {
		label := o.labelOf(row)
		if m := &o.Merges[row]; m.NoteFrom != "" {
			label = o.labelOf(first[[2]string{m.NoteFrom, m.Note}])
		}
		switch _, isUrgent := o.noteOf(row, s); {
		case isUrgent:
			urgent = append(urgent, row)
		case isBump(&o.Merges[row]):
			bumps = append(bumps, row)
		default:
			if label.Source == model.Inferred {
				o.inferred++
			}
			groups[headingOf(label)] = append(groups[headingOf(label)], row)
		}
	}
	add := func(heading string, entries []Entry) {
		if entries != nil {
			sections = append(sections, Section{heading, entries})
		}
	}
	add(o.urgentHeading(urgent), o.entries(urgent, s))
	for _, heading := range slices.SortedFunc(maps.Keys(groups), o.compareHeadings) {
		add(heading, o.entries(groups[heading], s))
	}
	add(dependenciesHeading, o.foldBumps(bumps, s))
	return sections
}
