package query

import (
	"slices"
	"time"

	"mergelog/model"
	"mergelog/model/release"
)

const packageKey = "package"

// Scope returns the releases that apply to the query: those of the packages that it names, or else each row's own.
func (q Query) Scope(h *model.Snapshot) release.Scope {
	return release.FamiliesOf(h).Scope(q.Values(packageKey))
}

func packageFilter(value string, _ time.Time) binder {
	return func(s *search) predicate {
		named := release.FamiliesOf(s.Snapshot).Named(value)
		if named == nil && !s.Partial {
			var known []string
			for _, p := range s.Packages {
				known = append(known, p.Name)
			}
			s.suggest(packageKey, value, known)
		}
		return func(row model.Row) bool {
			return slices.ContainsFunc(named, func(f *release.Family) bool { return f.Ships(row) })
		}
	}
}
