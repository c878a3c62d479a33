package describe

import (
	"cmp"
	"strings"

	"mergelog/model"
	"mergelog/model/release"
)

// releases says where a change has shipped, and how it stands on the live release
// branches. It is empty where that is no more than the merge's first release.
func releases(item model.Item) string {
	h, row := item.Snapshot, item.Row
	if h.Partial {
		return ""
	}
	s := release.ShippingOf(h)
	by := func(name string, other model.Row) string {
		if other == row {
			return name
		}
		return name + " (" + h.Merges[other].Ref() + ")"
	}
	var shipped, waiting, undone, likely, missing, clauses []string
	for _, shipment := range s.Shipments(row) {
		shipped = append(shipped, by(shipment.Tag.Name, shipment.By))
	}
	for _, b := range s.Branches() {
		if !b.Live {
			continue
		}
		switch p := s.PresenceIn(b.Held(), row); {
		case p.Standing == release.Missing:
			missing = append(missing, b.Name)
		case p.Standing == release.Likely:
			likely = append(likely, b.Name+" ("+h.Merges[p.By].Ref()+"?)")
		case p.Standing == release.Undone:
			undone = append(undone, by(b.Name, p.By))
		case s.ReleaseOn(b, p.By) == "":
			waiting = append(waiting, by(b.Name, p.By))
		}
	}
	isDoubted := undone != nil || likely != nil || missing != nil
	if shipped == nil && waiting == nil && isDoubted {
		shipped = []string{"none"}
	}
	for i, names := range [][]string{shipped, waiting, undone, likely, missing} {
		if names != nil {
			clauses = append(clauses, []string{"", "unreleased on ", "reverted on ", "perhaps on ", "not on "}[i]+strings.Join(names, ", "))
		}
	}
	if all := strings.Join(clauses, "; "); all != h.Merges[row].FirstRelease {
		return all
	}
	return ""
}

// packages names those that a merge changed, each with its first release where that is not the merge's own.
func packages(item model.Item) string {
	var names []string
	for _, changed := range item.Snapshot.PackagesOf(item.Row) {
		p := &item.Snapshot.Packages[changed.Package]
		if p.InStep || changed.FirstRelease == item.Merge().FirstRelease {
			names = append(names, p.Name)
		} else {
			names = append(names, p.Name+" ("+cmp.Or(changed.FirstRelease, "unreleased")+")")
		}
	}
	return strings.Join(names, ", ")
}
