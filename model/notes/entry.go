package notes

import (
	"cmp"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/internal/title"
	"mergelog/model/release"
	"mergelog/model/text"
)

// gather puts together the rows that have one key, unless that is empty, in the order of their first.
func gather(rows []model.Row, keyOf func(model.Row) string) (groups [][]model.Row) {
	places := map[string]int{}
	for _, row := range rows {
		key := keyOf(row)
		if _, known := places[key]; !known || key == "" {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], row)
	}
	return groups
}

func (o *outline) entries(rows []model.Row, s *scope) (entries []Entry) {
	noted := map[string]bool{}
	for _, row := range rows {
		noted[o.Merges[row].Note] = true
	}
	key := func(row model.Row) string {
		// A changelog's entry for several merges may be the title of one, which so has no note.
		if m := &o.Merges[row]; m.Note == "" && noted[m.Title] {
			return m.Title
		}
		note := o.withoutUnshipped(row, o.Merges[row].Note)
		if o.isFooter(row, note) {
			return o.Merges[row].Title + "\n" + note
		}
		return note
	}
	for _, same := range gather(rows, key) {
		note, _ := o.noteOf(same[0], s)
		note = o.withoutUnshipped(same[0], note)
		lead, rest := splitNote(note)
		if lead != "" && o.isFooter(same[0], note) {
			lead, rest = "", "\n\n"+lead+rest
		}
		entries = append(entries, o.entry(same, s, cmp.Or(lead, Escape(o.titleOf(same[0]))), rest))
	}
	return entries
}

// withoutUnshipped takes from a partial backport's note what its sources say of their whole change.
func (o *outline) withoutUnshipped(row model.Row, note string) string {
	for _, source := range partlyTaken(o.Index, row) {
		note = strings.Trim(strings.Replace("\n\n"+note+"\n\n", "\n\n"+o.Merges[source].Note+"\n\n", "\n\n", 1), "\n")
	}
	return note
}

var breakingFooter = text.Pattern(`(?m)^[ \t]*BREAKING[ -]CHANGE:\s*(.*\S)`)

// isFooter reports whether a note opens with a BREAKING CHANGE footer, which says how
// to adapt and leaves it to the title to say what changed.
func (o *outline) isFooter(row model.Row, note string) bool {
	own := &o.Merges[row]
	if note == "" || strings.HasSuffix(strings.ToLower(own.Title), strings.ToLower(strings.TrimSuffix(note, "."))) {
		return false
	}
	states := func(message string) bool {
		return strings.Contains(message, "BREAKING") &&
			slices.ContainsFunc(breakingFooter().FindAllStringSubmatch(message, -1), func(found []string) bool { return strings.HasPrefix(note, found[1]) })
	}
	return slices.ContainsFunc(slices.Concat([]*model.Merge{own}, o.Linked(row, model.CherryPickOf), o.Linked(row, model.Relands)), func(m *model.Merge) bool {
		return m.ActionRequired && (states(m.Body) || slices.ContainsFunc(m.Commits, func(id model.CommitID) bool { return states(o.Graph.Commits[id].Message) }))
	})
}

// entry puts the credit between two pieces of Markdown.
func (o *outline) entry(rows []model.Row, s *scope, lead, rest string) Entry {
	var links, authors, remarks []string
	add := func(to *[]string, s string) {
		if s != "" && !slices.Contains(*to, s) {
			*to = append(*to, s)
		}
	}
	for _, row := range slices.Backward(rows) {
		add(&links, linkTo(&o.Merges[row]))
		for _, m := range credited(o.Index, row) {
			if !isBump(m) {
				add(&authors, mention(m.Author, m.ByLogin && !m.ByBot))
			}
		}
		for _, remark := range o.fate(row, s) {
			add(&remarks, remark)
		}
	}
	remarks = slices.Insert(remarks, 0, strings.Join(append(links, authors...), ", "))
	return Entry{o.Items(rows), item(lead + " (" + strings.Join(remarks, "; ") + ")" + rest)}
}

// credited returns the merges whose authors wrote a row's change: a backport's are those of its sources.
func credited(x *model.Index, row model.Row) (merges []*model.Merge) {
	for _, origin := range origins(x, row) {
		merges = append(merges, &x.Merges[origin])
	}
	if merges == nil {
		return []*model.Merge{&x.Merges[row]}
	}
	return merges
}

var conventional = text.Pattern(`^(\w+)(?:\(([^()]*)\))?!?: +(\S.*)`)

// titleOf leaves out the marks that the heading has made needless.
func (o *outline) titleOf(row model.Row) string {
	m := &o.Merges[row]
	parts := title.Parse(m.Title)
	found := conventional().FindStringSubmatch(parts.Rest)
	switch {
	case isBump(m) && found != nil:
		return found[3]
	case o.family != "kind" && parts.Kind == "security":
		return m.Title
	case found == nil || o.family != "kind" || m.ActionRequired || !title.IsKind(strings.ToLower(found[1])) || strings.EqualFold(found[1], "revert"):
		return cmp.Or(parts.Rest, m.Title)
	}
	return strings.TrimPrefix(found[2]+": "+found[3], ": ")
}

// fate says where else a change has shipped, and what has been taken back of it.
func (o *outline) fate(row model.Row, s *scope) (remarks []string) {
	m := &o.Merges[row]
	shipments := release.ShippingOf(o.Snapshot).Shipments(row)
	var earlier []string
	own := slices.IndexFunc(shipments, func(each release.Shipment) bool { return each.Tag.Name == m.FirstRelease })
	for _, each := range shipments {
		byBackport := each.By != row && o.Merges[each.By].Into != m.Into
		if byBackport && (own < 0 || each.Tag.Time <= shipments[own].Tag.Time) {
			earlier = append(earlier, Escape(each.Tag.Name))
		}
	}
	if earlier != nil {
		remarks = append(remarks, "already shipped in "+strings.Join(earlier, " and "))
	}
	for _, link := range m.Links {
		if link.Row == model.NoRow {
			continue
		}
		switch other := &o.Merges[link.Row]; {
		case link.Relation == model.CherryPickOf && link.Partial:
			remarks = append(remarks, "only part of "+linkTo(other))
		case link.Relation == model.PartlyRevertedBy && among(s.all, link.Row) && !other.Has(model.RevertedBy):
			remarks = append(remarks, "partly reverted by "+linkTo(other))
		case link.Relation == model.RevertedBy && !among(s.all, link.Row) && other.Into == m.Into && !m.Has(model.RelandedBy):
			remarks = append(remarks, "later reverted by "+linkTo(other))
		}
	}
	return remarks
}

var inDestination = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60")

func linkTo(m *model.Merge) string {
	if m.URL == "" {
		return m.Ref()
	}
	return "[" + m.Ref() + "](" + inDestination.Replace(text.Line(m.URL)) + ")"
}

var login = text.Pattern(`^[A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*-?$`)

func mention(name string, isLogin bool) string {
	if isLogin && login().MatchString(name) {
		return "@" + name
	}
	return Escape(name)
}
