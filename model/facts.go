package model

import (
	"slices"
	"strconv"
	"strings"

	"mergelog/model/text"
)

// Fact is one line of a merge's description.
type Fact struct {
	Name, Value string
	Role        Role
}

// Role says what a Fact is to a reader, and so where a page puts it.
type Role uint8

// The roles.
const (
	// Tie relates the merge to another, or to a release.
	Tie Role = iota
	// Caution is a tie that a reader must not miss.
	Caution
	// Byline is in a page's heading already.
	Byline
	// SmallPrint is for looking up.
	SmallPrint
	// Evidence says why the merge has a label.
	Evidence
)

// Facts lists what is known about a row, besides its title and body.
func (h *Snapshot) Facts(row Row) []Fact {
	m := &h.Merges[row]
	facts := []Fact{
		{"author", m.Author, Byline},
		{"with", strings.Join(m.CoAuthors, ", "), Tie},
		{"merged", m.MergedAt().Format("2006-01-02 15:04") + " into " + m.Into + " as " + m.Hash.Short(), SmallPrint},
		{"branch", m.Branch, SmallPrint},
		{"url", m.URL, SmallPrint},
		{"first release", m.FirstRelease, Tie},
		{"releases", h.describeReleases(row), Tie},
		{"milestone", m.Milestone, SmallPrint},
		{"fixes", strings.Join(m.Fixes, " "), SmallPrint},
	}
	if batch := h.BatchOf(row); batch != nil {
		facts = append(facts, Fact{"batch", h.DescribeBatch(batch, m.Number), Tie})
	}
	for _, link := range m.Links {
		role := Tie
		if link.Relation == RevertedBy || link.Relation == PartlyRevertedBy {
			role = Caution
		}
		facts = append(facts, Fact{link.Relation.String(), h.Describe(m, link), role})
	}
	if m.NoteIsApart() {
		facts = append(facts, Fact{"release note", m.Note, Tie}, Fact{"note from", m.NoteFrom, SmallPrint})
	}
	for _, l := range h.LabelsOf(row) {
		facts = append(facts, Fact{"label", l.Mark() + l.Name + ": " + l.Evidence, Evidence})
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" })
}

// DescribeBatch lists a batch's members, and what else was tested with them.
// It speaks from the view of the member with that number, unless the number is 0.
func (x *Index) DescribeBatch(b *Batch, number int) string {
	members := x.MemberNumbers(b)
	s := text.Refs(slices.DeleteFunc(slices.Clone(members), func(n int) bool { return n == number }))
	if s == "" {
		s = "merged alone"
	} else if number != 0 {
		s = "with " + s
	}
	if others := slices.DeleteFunc(slices.Clone(b.Listed), func(n int) bool { return slices.Contains(members, n) }); len(others) > 0 {
		s += ", tested with " + text.Refs(others)
	}
	if b.Inferred {
		s += " (inferred from merge times)"
	}
	return s
}

// Describe names a link's target, with its branch where that differs from m's.
func (x *Index) Describe(m *Merge, link Link) string {
	if link.Row == NoRow {
		return "#" + strconv.Itoa(link.Number) + " (not in this history)"
	}
	target := &x.Merges[link.Row]
	if link.Partial {
		return target.Ref() + " on " + target.Into + ", in part"
	}
	if target.Into != m.Into {
		return target.Ref() + " on " + target.Into
	}
	return target.Ref()
}

// The badges that a list draws in a way of their own.
const (
	ActionBadge         = "action-required"
	RevertBadge         = "revert"
	RevertedBadge       = "reverted"
	PartlyRevertedBadge = "partly-reverted"
)

// Badges are the one-word marks that a merge carries in a list.
func (m *Merge) Badges() []string {
	var badges []string
	if m.ActionRequired {
		badges = append(badges, ActionBadge)
	}
	for relation, badge := range [...]string{
		CherryPickOf: "cherry-pick", CherryPickedAs: "backported", Reverts: RevertBadge, RevertedBy: RevertedBadge, RelandedBy: "relanded",
		PartlyReverts: "partial-revert", PartlyRevertedBy: PartlyRevertedBadge,
	} {
		if badge != "" && m.Has(Relation(relation)) {
			badges = append(badges, badge)
		}
	}
	return badges
}
