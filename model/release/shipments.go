package release

import (
	"slices"
	"strings"

	"mergelog/model"
)

// Shipment is the first final release of one line to have a change.
type Shipment struct {
	Tag model.Tag
	// By is the row of the change that the release has.
	By model.Row
}

// series knows the project's final releases, by line: v1.2.0 and v1.2.3 are of one.
type series struct {
	// finals are oldest first, and lines go with them.
	finals []model.Tag
	lines  []string
	named  map[string]int32
	// patches holds the releases that brought a commit to a line which had
	// already had one without it, as when a fix is merged up through several branches.
	patches map[model.CommitID][]int32
}

func newSeries(x *model.Index) *series {
	s := &series{named: map[string]int32{}, patches: map[model.CommitID][]int32{}}
	latest, newest := map[string]model.CommitID{}, model.NoCommit
	for _, tag := range x.Releases {
		version, _ := ParseTag(tag.Name)
		if tag.Part || !tag.Lettered && !version.IsFinal() {
			continue
		}
		at, line, tip := int32(len(s.finals)), lineOf(version.Number), x.Graph.Find(tag.Commit)
		s.finals, s.lines, s.named[tag.Name] = append(s.finals, tag), append(s.lines, line), at
		// While all releases lie along the spine, each commit's first is its only one.
		if before, ok := latest[line]; ok && (before != newest || !x.Graph.Commits[before].Spine) {
			for _, id := range x.Graph.Between(before, tip) {
				s.patches[id] = append(s.patches[id], at)
			}
		}
		latest[line], newest = tip, max(newest, tip)
	}
	return s
}

// lineOf keeps the first two parts of a version's number.
func lineOf(number string) string {
	parts := strings.FieldsFunc(number, func(r rune) bool { return r == '.' || r == '_' })
	return strings.Join(parts[:min(2, len(parts))], ".")
}

// shipping returns the releases that are the first of their lines to contain a
// merge. A line that was begun with the merge already in it has nothing to add.
func (s *series) shipping(m *model.Merge) []int32 {
	if first, final := s.named[m.FirstRelease]; final {
		return append([]int32{first}, s.patches[m.Commit]...)
	}
	return nil
}

// Shipments returns the first final release on each line that has a row's change
// and has not reverted it, newest version first.
func (s *Shipping) Shipments(row model.Row) (shipments []Shipment) {
	x, series := s.index, s.series()
	events := slices.DeleteFunc(s.events(s.changeOf(row)), func(e event) bool { return e.unproven })
	reverted := slices.ContainsFunc(events, func(e event) bool { return !e.adds })
	var lines []string
	for _, e := range slices.Backward(events) {
		for _, at := range series.shipping(&x.Merges[e.row]) {
			tag := series.finals[at]
			holds := func(id model.CommitID) bool { return x.Graph.Holds(x.Graph.Find(tag.Commit), id) }
			if !e.adds || reverted && s.decide(events, holds).Standing != Present {
				continue
			}
			if i := slices.Index(lines, series.lines[at]); i < 0 {
				lines, shipments = append(lines, series.lines[at]), append(shipments, Shipment{tag, e.row})
			} else if at < series.named[shipments[i].Tag.Name] {
				shipments[i] = Shipment{tag, e.row}
			}
		}
	}
	slices.SortStableFunc(shipments, func(a, b Shipment) int { return compareVersions(b.Tag.Name, a.Tag.Name) })
	return shipments
}

// ReleaseOn returns the first final release to contain a row, or "". Of several lines' it prefers the branch's own.
func (s *Shipping) ReleaseOn(b Branch, row model.Row) (name string) {
	series := s.series()
	for _, at := range series.shipping(&s.index.Merges[row]) {
		if tag := series.finals[at]; name == "" || b.Held()[s.index.Graph.Find(tag.Commit)] {
			name = tag.Name
		}
	}
	return name
}
